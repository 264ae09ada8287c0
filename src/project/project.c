#include "project/project.h"

#include "base/text.h"
#include "host/files.h"
#include "host/uncommitted.h"
#include "project/python_choice.h"
#include "project/repo_location.h"

#include <stdlib.h>
#include <string.h>

Project *project_open(const char *config_path, const char *store_path, FieldRead *read_entries,
                      GError **error) {
    Config *config = config_load(config_path, read_entries, error);
    if (!config)
        return NULL;
    Project *project = g_new0(Project, 1);
    project->config = config;
    project->unmade = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    project->store_path =
        store_path ? g_strdup(store_path) : project_state_path(project, "results.db");
    return project;
}

void project_free(Project *project) {
    config_free(project->config);
    g_free(project->store_path);
    g_free(project->repository_folder);
    g_hash_table_unref(project->unmade);
    g_clear_pointer(&project->store, store_close);
    g_clear_pointer(&project->repository, repository_free);
    if (project->temp_folder)
        files_remove_tree(project->temp_folder);
    g_free(project->temp_folder);
    g_free(project);
}

void project_warn_of_unused_keys(const Project *project, const Observer *observer) {
    GStrv keys = project->config->unused_keys;
    if (!keys || !*keys)
        return;
    g_autofree char *list = g_strjoinv("\", \"", keys);
    observer->warn("%s: \"%s\" %s no effect in bstore", project->config->origin, list,
                   keys[1] ? "have" : "has");
}

/* An existing interpreter has its code already. */
static bool update_repository(Project *project, const Observer *observer, GError **error) {
    const Config *config = project->config;
    bool is_built = config->python_options || *config->build;
    if (!config->repo || !is_built)
        return true;
    if (!repo_update_clone(config, observer, error))
        return false;
    g_autofree char *folder = repo_locate(config);
    if (g_strcmp0(folder, project->repository_folder) != 0)
        g_clear_pointer(&project->repository, repository_free);
    text_replace(&project->repository_folder, g_steal_pointer(&folder));
    return true;
}

bool project_require_benchmarks(Project *project, const Observer *observer, GError **error) {
    Config *config = project->config;
    if (!config->origin)
        return error_set(error,
                         "there is no " CONFIG_NAME
                         " in %s or above it, and no asv.conf.json. Write one with `bstore "
                         "init`, or name one with --config",
                         config->directory);
    if (config->entries->len == 0)
        return error_set(error,
                         "%s has no benchmarks; add a program or a command to \"benchmarks\"",
                         config->origin);
    if (project->is_ready)
        return true;
    project->is_ready = true;
    project_warn_of_unused_keys(project, observer);
    return python_choose_environments(config, project->python_choice, error) &&
           update_repository(project, observer, error);
}

bool project_use_temp_store(Project *project, GError **error) {
    project->temp_folder = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!project->temp_folder)
        return false;
    text_replace(&project->store_path, g_build_filename(project->temp_folder, "results.db", NULL));
    return true;
}

bool project_open_store(Project *project, StoreMode mode, GError **error) {
    if (project->store && mode <= project->mode)
        return true;
    g_clear_pointer(&project->store, store_close);
    project->mode = mode;
    g_autofree char *folder = g_path_get_dirname(project->store_path);
    if (mode == STORE_WRITE && !files_make_folder(folder, error))
        return false;
    project->store = store_open(project->store_path, mode, error);
    return project->store != NULL;
}

void project_close_store(Project *project) {
    g_clear_pointer(&project->store, store_close);
}

const char *project_repository_folder(Project *project) {
    if (!project->repository_folder)
        project->repository_folder = repo_locate(project->config);
    return project->repository_folder;
}

Repository *project_repository(Project *project, GError **error) {
    if (!project->repository)
        project->repository = repository_open(project_repository_folder(project), error);
    return project->repository;
}

char *project_path_in_checkout(Project *project) {
    Repository *repository = project_repository(project, NULL);
    const char *top = repository ? repository_top(repository) : NULL;
    g_autofree char *real = realpath(project->config->directory, NULL);
    if (!top || !real || !files_is_within(real, top))
        return NULL;
    /* `top` ends with a slash, which is kept as the start of the rest. */
    return g_strconcat(".", real + strlen(top) - 1, NULL);
}

char *project_state_path(const Project *project, const char *name) {
    g_autofree char *path = g_build_filename(project->config->directory, STATE_FOLDER, name, NULL);
    return files_shorten(path);
}

char *project_cache_path(const Project *project, const char *name) {
    return project->temp_folder
               ? g_build_filename(project->temp_folder, name, NULL)
               : g_build_filename(project->config->directory, STATE_FOLDER, name, NULL);
}

char *project_machine(const Project *project, const char *named) {
    const char *const choices[] = {named, g_getenv("BSTORE_MACHINE"), project->config->machine};
    for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] && *choices[i])
            return g_utf8_make_valid(choices[i], -1);
    return g_strdup(g_get_host_name());
}

char *project_real_store_path(const Project *project) {
    return realpath(project->store_path, NULL);
}

bool project_diff(const Project *project, Repository *repository, char **diff, GError **error) {
    const char *top = repository_top(repository);
    if (!top)
        return error_set(error, "a bare repository has no files to measure; use a checkout");
    g_autofree char *store = project_real_store_path(project);
    if (uncommitted_hash(top, store, diff, error))
        return true;
    g_prefix_error(error, "cannot tell whether the checkout is clean: ");
    return false;
}

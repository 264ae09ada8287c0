#include "project/repo_location.h"

#include "base/sha256.h"
#include "host/files.h"
#include "host/git_tool.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static char *folder_if_there(const Config *config, const char *name) {
    g_autofree char *folder = g_canonicalize_filename(name, config->directory);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : NULL;
}

/* Returns the host and the path alone, so that the ways to reach one repository are equal. */
static char *normalise_address(const char *address) {
    g_autoptr(GRegex) extras =
        g_regex_new("^[a-z+]+://([^@/]*@)?|^[^@/]*@|(\\.git)?/*$", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(extras, address, -1, 0, "", 0, NULL);
    return g_ascii_strdown(g_strdelimit(bare ? bare : "", ":", '/'), -1);
}

static bool is_own_remote(const Config *config) {
    g_autofree char *wanted = normalise_address(config->repo);
    g_auto(GStrv) remotes =
        git_tool_list(config->directory, NULL,
                      ARGUMENTS("config", "-z", "--get-regexp", "^remote\\..*\\.url$"), NULL);
    for (char **remote = remotes; remote && *remote; remote++) {
        const char *line_break = strchr(*remote, '\n');
        g_autofree char *address = line_break ? normalise_address(line_break + 1) : NULL;
        if (g_strcmp0(address, wanted) == 0)
            return true;
    }
    return false;
}

/* A bare repository has no files to build, so it is cloned as an address is. */
static bool is_bare(const char *folder) {
    g_autofree char *objects = g_build_filename(folder, "objects", NULL),
                    *head = g_build_filename(folder, "HEAD", NULL);
    return g_file_test(objects, G_FILE_TEST_IS_DIR) && g_file_test(head, G_FILE_TEST_EXISTS);
}

static char *find_local_checkout(const Config *config) {
    g_autofree char *folder = folder_if_there(config, config->repo ? config->repo : ".");
    if (folder && (!config->repo || !is_bare(folder)))
        return g_steal_pointer(&folder);
    return !config->repo || is_own_remote(config) ? g_strdup(config->directory) : NULL;
}

/* Each address has a clone of its own, so a change of "repo" cannot mix two projects. */
static char *clone_folder(const Config *config) {
    g_autofree char *hash = sha256_of_text(config->repo);
    return g_strdup_printf("%s/" STATE_FOLDER "/repos/%.12s", config->directory, hash);
}

char *repo_locate(const Config *config) {
    char *local = find_local_checkout(config);
    if (local)
        return local;
    g_autofree char *clone = clone_folder(config);
    const char *const names[] = {clone, config->repo, config->project};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        char *folder = folder_if_there(config, names[i]);
        if (folder)
            return folder;
    }
    return g_strdup(config->directory);
}

/* The branches are fetched under their own names, so that "main" means what it does there. */
static bool fetch(const Config *config, const char *clone, GError **error) {
    bool is_named = config->main_branch && !g_str_equal(config->main_branch, "HEAD");
    g_autofree char *tip =
        g_strconcat(is_named ? config->main_branch : "origin/HEAD", "^{commit}", NULL);
    return git_tool_run(clone,
                        ARGUMENTS("fetch", "--quiet", "--prune", "--update-head-ok", "--tags",
                                  "--force", "origin", "+refs/heads/*:refs/heads/*",
                                  "+refs/heads/*:refs/remotes/origin/*"),
                        error) &&
           git_tool_run(clone, ARGUMENTS("checkout", "--quiet", "--force", "--detach", tip, "--"),
                        error);
}

/* The clone gets its name only when it is whole. */
static bool make_clone(const Config *config, const char *clone, GError **error) {
    g_autofree char *partial = g_strconcat(clone, ".partial", NULL);
    files_remove_tree(partial);
    if (!git_tool_run(config->directory,
                      ARGUMENTS("clone", "--quiet", "--no-checkout", "--", config->repo, partial),
                      error) ||
        !fetch(config, partial, error))
        return false;
    return rename(partial, clone) == 0 || error_set_errno(error, "rename", partial);
}

/* The tasks of a Slurm array get their commits from the command that submitted them. */
static bool update_clone(const Config *config, const char *clone, const Observer *observer,
                         GError **error) {
    g_autoptr(GError) cause = NULL;
    if (g_file_test(clone, G_FILE_TEST_IS_DIR)) {
        if (!g_getenv("SLURM_ARRAY_TASK_ID") && !fetch(config, clone, &cause))
            observer->warn("the clone of %s stays as it was: %s", config->repo, cause->message);
        return true;
    }
    observer->say("Cloning %s.", config->repo);
    return make_clone(config, clone, &cause) ||
           error_set(error, "%s: cannot clone the \"repo\" %s; correct it or \"branches\": %s",
                     config->origin, config->repo, cause->message);
}

bool repo_update_clone(const Config *config, const Observer *observer, GError **error) {
    g_autofree char *local = find_local_checkout(config);
    if (local)
        return true;
    g_autofree char *clone = clone_folder(config), *parent = g_path_get_dirname(clone);
    g_autofree char *lock_path = g_strconcat(clone, ".lock", NULL);
    if (!files_make_folder(parent, error))
        return false;
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return error_set_errno(error, "open", lock_path);
    bool is_done = flock(lock, LOCK_EX) == 0 ? update_clone(config, clone, observer, error)
                                             : error_set_errno(error, "lock", lock_path);
    close(lock);
    return is_done;
}

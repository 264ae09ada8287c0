#include "suite/python_prefix.h"

#include "base/sha256.h"
#include "base/timings.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "host/interrupt.h"
#include "suite/python_create.h"

#include <stdlib.h>

/* For the two sides of a pair. Commands that run at once get further ones. */
enum { KEPT_PREFIXES = 2 };

void python_prefix_free(PythonPrefix *prefix) {
    g_clear_pointer(&prefix->cache_dir, cache_dir_free);
    g_free(prefix->cache);
    g_free(prefix);
}

/* As in asv, the user's PYTHONPATH must not put another copy of the project before the installed.
 */
void python_prefix_activate(const PythonPrefix *prefix, ExecEnv *env) {
    const char *folder = prefix->cache_dir->path;
    g_autofree char *programs = g_build_filename(folder, "bin", NULL);
    g_autofree char *path =
        g_strjoin(":", programs, g_environ_getenv(env->variables, "PATH"), NULL);
    exec_env_set(env, "PATH", path);
    g_autofree char *python_path = g_strdup(g_environ_getenv(env->variables, "ASV_PYTHONPATH"));
    env->variables = g_environ_unsetenv(env->variables, "PYTHONPATH");
    if (python_path)
        exec_env_set(env, "PYTHONPATH", python_path);
    exec_env_set(env, "PYTHONNOUSERSITE", "True");
    exec_env_set(env, "PIP_USER", "false");

    exec_env_set(env, "ASV", "true");
    exec_env_set(env, "ASV_PROJECT", prefix->config->project);
    exec_env_set(env, "ASV_CONF_DIR", prefix->config->directory);
    exec_env_set(env, "ASV_ENV_NAME", prefix->spec->name);
    exec_env_set(env, "ASV_ENV_DIR", folder);
    exec_env_set(env, "ASV_ENV_TYPE", prefix->spec->type->name);
    exec_env_set(env, "BSTORE_SUITE_BASE", prefix->config->directory);
}

char *python_prefix_packages(const PythonPrefix *prefix) {
    g_autofree char *libraries = g_build_filename(prefix->cache_dir->path, "lib", NULL);
    g_auto(GStrv) names = files_list(libraries);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(libraries, *name, "site-packages", NULL);
        char *real = realpath(path, NULL);
        if (real)
            return real;
    }
    return NULL;
}

/* An environment holds its own path, so a project that has moved needs new ones. */
static char *cache_key(const Config *config, const PythonSpec *spec) {
    const PythonOptions *options = config->python_options;
    g_autofree char *identity = python_spec_identity(spec);
    g_autofree char *channels = g_strjoinv(" ", options->conda_channels);
    g_autofree char *file = python_environment_file(config, spec);
    g_autofree char *content = file ? files_sha256(file, NULL) : NULL;
    const char *runner = g_getenv("ASV_RUNNER_PATH");
    g_autofree char *all =
        g_strjoin("\n", config->directory, identity, spec->type->is_conda ? channels : "",
                  options->build_command || options->install_command ? "own commands" : "",
                  runner ? runner : "", content, spec->is_python_named ? "named" : "", NULL);
    return sha256_of_text(all);
}

/* A virtual environment stops working when the Python that it was made from is removed. */
static bool is_usable(const CacheDir *cache_dir) {
    g_autofree char *python = g_build_filename(cache_dir->path, "bin", "python", NULL);
    return cache_dir->was_found && g_file_test(python, G_FILE_TEST_IS_EXECUTABLE);
}

static bool create(const PythonPrefix *prefix, const Observer *observer, GError **error) {
    g_auto(ExecEnv) outside = {.directory = g_strdup(prefix->config->directory),
                               .variables = git_tool_isolate(g_get_environ())};
    exec_env_set_all(&outside, prefix->spec->build_variables);
    g_auto(ExecEnv) inside = exec_env_copy(&outside);
    python_prefix_activate(prefix, &inside);
    const PythonCreation creation = {.config = prefix->config,
                                     .spec = prefix->spec,
                                     .prefix = prefix->cache_dir->path,
                                     .outside = &outside,
                                     .inside = &inside,
                                     .observer = observer};
    files_remove_tree(creation.prefix);
    if (python_create(&creation, error))
        return true;
    files_remove_tree(creation.prefix);
    return false;
}

PythonPrefix *python_prefix_claim(Project *project, const PythonSpec *spec,
                                  const Observer *observer, GError **error) {
    TIME_PHASE(PHASE_BUILD);
    if (g_hash_table_contains(project->unmade, spec->name)) {
        error_set_code(error, ERROR_NO_ENVIRONMENT, "environment %s could not be made", spec->name);
        return NULL;
    }
    g_autofree char *key = cache_key(project->config, spec);
    g_autofree char *caches = project_cache_path(project, "environments");
    g_autoptr(PythonPrefix) prefix = g_new(PythonPrefix, 1);
    *prefix = (PythonPrefix){
        .config = project->config, .spec = spec, .cache = g_strdup_printf("%s/%.12s", caches, key)};
    prefix->cache_dir = cache_dir_claim(prefix->cache, key, KEPT_PREFIXES, error);
    if (!prefix->cache_dir)
        return NULL;

    g_autoptr(GError) cause = NULL;
    if (is_usable(prefix->cache_dir) || create(prefix, observer, &cause)) {
        cache_dir_keep(prefix->cache_dir);
        return g_steal_pointer(&prefix);
    }
    if (interrupt_requested()) {
        error_set(error, "interrupted");
        return NULL;
    }
    g_hash_table_add(project->unmade, g_strdup(spec->name));
    error_set_code(error, ERROR_NO_ENVIRONMENT, "environment %s could not be made: %s", spec->name,
                   cause->message);
    return NULL;
}

#include "suite/python_install.h"

#include "base/sha256.h"
#include "base/text.h"
#include "base/timings.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "suite/python_packages.h"
#include "suite/python_tool.h"

#include <glib/gstdio.h>
#include <string.h>

#define PIP_WHEEL "python -m pip wheel --no-deps --wheel-dir {build_cache_dir} {build_dir}"
#define DEFAULT_INSTALL "in-dir={env_dir} python -m pip install {wheel_file}"
#define DEFAULT_UNINSTALL "return-code=any python -m pip uninstall --yes {project}"

/* The file in a prefix that says what is installed there. */
#define INSTALLED_NAME "bstore-installed"

/* One installation in progress. */
typedef struct {
    const PythonInstall *install;
    const PythonOptions *options;
    ExecEnv env;      /* without the variables that are for benchmarks only */
    CacheDir *wheels; /* the {build_cache_dir} */
} Installer;

static void installer_clear(Installer *installer) {
    exec_env_clear(&installer->env);
    g_clear_pointer(&installer->wheels, cache_dir_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Installer, installer_clear)

/* ---- Commands ---- */

/* A build may leave the wheels of dependencies too. The project's is then the one with its name. */
static char *find_wheel(const Installer *installer) {
    g_autofree char *wanted = python_canonical_name(installer->install->prefix->config->project);
    g_auto(GStrv) names = files_list(installer->wheels->path);
    guint count = 0, own_count = 0;
    const char *any = NULL, *own = NULL;
    for (char **name = names; *name; name++) {
        if (!g_str_has_suffix(*name, ".whl"))
            continue;
        g_autofree char *distribution = python_distribution_of(*name);
        any = *name;
        count++;
        if (g_str_equal(distribution, wanted)) {
            own = *name;
            own_count++;
        }
    }
    if (count != 1 && own_count != 1)
        return NULL;
    return g_build_filename(installer->wheels->path, count == 1 ? any : own, NULL);
}

/* Each variable ASV_NAME is also the placeholder {name}. */
static GStrv list_placeholders(const Installer *installer) {
    static const char PREFIX[] = "ASV_";
    g_autofree char *wheel = find_wheel(installer);
    GStrv placeholders = wheel ? g_environ_setenv(NULL, "wheel_file", wheel, TRUE) : NULL;
    for (char **assignment = installer->env.variables; *assignment; assignment++) {
        if (!g_str_has_prefix(*assignment, PREFIX))
            continue;
        g_auto(GStrv) halves = g_strsplit(*assignment + strlen(PREFIX), "=", 2);
        g_autofree char *name = g_ascii_strdown(halves[0], -1);
        if (halves[1])
            placeholders = g_environ_setenv(placeholders, name, halves[1], FALSE);
    }
    return placeholders;
}

static bool run_lines(const Installer *installer, const char *const *lines, const char *folder,
                      GError **error) {
    const ExecEnv env = {.directory = (char *)folder, .variables = installer->env.variables};
    for (; *lines; lines++) {
        g_auto(GStrv) placeholders = list_placeholders(installer);
        g_auto(PythonCommand) command = {0};
        if (!python_command_parse(*lines, placeholders, &command, error) ||
            !python_tool_run_command(&command, &env, installer->options, error))
            return false;
    }
    return true;
}

/* ---- Building ---- */

/* A project is built with the environment's own packages, so that it meets the versions of the
 * matrix. Only if those are not enough does pip fetch others for the build. */
static bool build_by_default(const Installer *installer, GError **error) {
    const char *folder = installer->env.directory;
    g_autoptr(GError) cause = NULL;
    if (run_lines(installer,
                  ARGUMENTS(PIP_WHEEL " --no-build-isolation --check-build-dependencies"), folder,
                  &cause))
        return true;
    bool lacks_packages = g_regex_match_simple(
        "Some build dependencies for|Cannot import '|BackendUnavailable|no such option",
        cause->message, 0, 0);
    return lacks_packages ? run_lines(installer, ARGUMENTS(PIP_WHEEL), folder, error)
                          : error_propagate(error, &cause);
}

static bool is_empty(const char *folder) {
    g_auto(GStrv) names = files_list(folder);
    return !*names;
}

/* A build that leaves nothing in the cache has worked in the tree, and is run each time. */
static bool build(const Installer *installer, GError **error) {
    const PythonInstall *install = installer->install;
    GStrv lines = installer->options->build_command;
    if (installer->wheels->was_found && !is_empty(installer->wheels->path))
        return true;
    if (!lines || *lines)
        install->observer->say("Building %s for %s.", install->title, install->prefix->spec->name);
    if (!files_make_folder(installer->wheels->path, error))
        return false;
    return lines ? run_lines(installer, (const char *const *)lines, installer->env.directory, error)
                 : build_by_default(installer, error);
}

/* ---- Installing ---- */

static bool pip_uninstall(const Installer *installer, char *const *distributions, GError **error) {
    const ExecEnv env = {.directory = installer->install->prefix->cache,
                         .variables = installer->env.variables};
    return !*distributions ||
           python_tool_run(ARGUMENTS("python", "-m", "pip", "uninstall", "--yes"), distributions,
                           &env, installer->options, error);
}

/* What the earlier revision brought goes with it, so that no revision depends on the one before. */
static bool uninstall(const Installer *installer, GError **error) {
    const PythonPrefix *prefix = installer->install->prefix;
    const char *const *lines = (const char *const *)installer->options->uninstall_command;
    bool needs_command = lines || installer->options->install_command;
    if (needs_command &&
        !run_lines(installer, lines ? lines : ARGUMENTS(DEFAULT_UNINSTALL), prefix->cache, error))
        return false;
    g_auto(GStrv) added = python_packages_added(prefix);
    return pip_uninstall(installer, added, error);
}

static char *name_distribution(const Installer *installer) {
    g_autofree char *wheel = find_wheel(installer);
    return wheel ? python_distribution_of(wheel)
                 : python_canonical_name(installer->install->prefix->config->project);
}

/* The environment may have the project as a dependency of another package, and pip does nothing for
 * a wheel of the version that it has. */
static bool install_built(const Installer *installer, GError **error) {
    const PythonInstall *install = installer->install;
    const char *const *lines = (const char *const *)installer->options->install_command;
    install->observer->say("Installing %s in %s.", install->title, install->prefix->spec->name);
    g_autofree char *wheel = find_wheel(installer), *distribution = name_distribution(installer);
    if (wheel && (!lines || *lines) && python_packages_have(install->prefix, distribution) &&
        !pip_uninstall(installer, (char *[]){distribution, NULL}, error))
        return false;
    return run_lines(installer, lines ? lines : ARGUMENTS(DEFAULT_INSTALL),
                     installer->env.directory, error);
}

static bool has_kept_its_packages(const Installer *installer) {
    const PythonInstall *install = installer->install;
    g_autofree char *distribution = name_distribution(installer);
    g_autofree char *lost = python_packages_find_lost(install->prefix, distribution);
    if (lost)
        install->observer->warn(
            "%s has replaced %s in environment %s, and is measured with another version. "
            "The environment will be made again for the next revision",
            install->title, lost, install->prefix->spec->name);
    return !lost;
}

/* A prefix that is not kept is made anew by its next claim. That is also for one in which pip may
 * have been stopped halfway. */
static bool replace_installed(const Installer *installer, GError **error) {
    const PythonPrefix *prefix = installer->install->prefix;
    cache_dir_withdraw(prefix->cache_dir);
    g_autoptr(GError) cause = NULL;
    bool is_installed = python_packages_remember(prefix, &cause) && uninstall(installer, &cause) &&
                        build(installer, &cause) && install_built(installer, &cause);
    if (!error_has_code(cause, ERROR_CUT_SHORT) && has_kept_its_packages(installer))
        cache_dir_keep(prefix->cache_dir);
    return is_installed || error_propagate(error, &cause);
}

/* ---- The whole ---- */

static void append_lines(GString *text, char *const *lines) {
    g_autofree char *joined = lines ? g_strjoinv("\n", (char **)lines) : g_strdup("default");
    g_string_append_printf(text, "\n\n%s", joined);
}

/* The tree's key covers its files and the flags of its build. */
static char *build_key(const PythonInstall *install) {
    const PythonOptions *options = install->prefix->config->python_options;
    g_autoptr(GString) text = g_string_new(install->tree->key);
    g_string_append(text, options->repo_subdir ? options->repo_subdir : "");
    append_lines(text, options->build_command);
    append_lines(text, options->install_command);
    return sha256_of_text(text->str);
}

static ExecEnv env_for_build(const PythonPrefix *prefix, const ExecEnv *suite_env) {
    const PythonSpec *spec = prefix->spec;
    ExecEnv env = exec_env_copy(suite_env);
    for (char **assignment = spec->variables; *assignment; assignment++) {
        g_autofree char *name = g_strndup(*assignment, strcspn(*assignment, "="));
        env.variables = g_environ_unsetenv(env.variables, name);
        if (g_getenv(name))
            exec_env_set(&env, name, g_getenv(name));
    }
    exec_env_set_all(&env, spec->build_variables);
    python_prefix_activate(prefix, &env);
    text_replace(&env.directory, g_strdup(g_environ_getenv(env.variables, "ASV_BUILD_DIR")));
    return env;
}

static bool name_revision(const PythonInstall *install, ExecEnv *env, GError **error) {
    const char *subfolder = install->prefix->config->python_options->repo_subdir;
    g_autofree char *folder = g_build_filename(install->tree->path, subfolder, NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return error_set(error, "this revision has no folder %s, which \"repo_subdir\" names",
                         subfolder);
    g_autofree char *commit = git_tool_output(
        install->tree->path, NULL, ARGUMENTS("--git-dir=.git", "rev-parse", "HEAD"), error);
    if (!commit)
        return false;
    exec_env_set(env, "ASV_BUILD_DIR", folder);
    exec_env_set(env, "ASV_COMMIT", commit);
    return true;
}

bool python_install(const PythonInstall *install, ExecEnv *env, GError **error) {
    TIME_PHASE(PHASE_BUILD);
    const PythonPrefix *prefix = install->prefix;
    const PythonOptions *options = prefix->config->python_options;
    if (!name_revision(install, env, error))
        return false;
    g_autofree char *key = build_key(install);
    g_autofree char *cache = g_build_filename(prefix->cache, "wheels", NULL);
    g_auto(Installer) installer = {
        .install = install,
        .options = options,
        .env = env_for_build(prefix, env),
        .wheels = cache_dir_claim(
            cache, key, (guint)CLAMP(options->build_cache_size, 1, LIMIT_ENVIRONMENTS), error)};
    if (!installer.wheels)
        return false;
    exec_env_set(env, "ASV_BUILD_CACHE_DIR", installer.wheels->path);
    exec_env_set(&installer.env, "ASV_BUILD_CACHE_DIR", installer.wheels->path);

    /* An editable installation points into the tree, which must therefore be the same one too. */
    g_autofree char *marker = g_build_filename(prefix->cache_dir->path, INSTALLED_NAME, NULL);
    g_autofree char *wanted = g_strconcat(key, " ", install->tree->path, NULL),
                    *installed = files_read_trimmed(marker);
    if (!install->tree->was_found || g_strcmp0(installed, wanted) != 0) {
        g_remove(marker);
        if (!replace_installed(&installer, error) || !files_write(marker, wanted, error))
            return false;
    }
    if (options->build_cache_size >= 1)
        cache_dir_keep(installer.wheels);
    return true;
}

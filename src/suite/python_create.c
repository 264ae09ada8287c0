#include "suite/python_create.h"

#include "base/text.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "project/python_choice.h"
#include "suite/python_tool.h"

#include <string.h>

#define CONDA_FORGE "conda-forge"

/* What asv gives every environment besides asv_runner. pympler is for mem_ benchmarks, and the
 * others are for the builds. */
static const char *const USUAL_PIP_PACKAGES[] = {"pympler", "setuptools", "wheel", "build", NULL};
static const char *const USUAL_CONDA_PACKAGES[] = {"pympler", "setuptools", "wheel", "python-build",
                                                   NULL};

static bool run_outside(const PythonCreation *creation, const char *const *argv, char *const *more,
                        GError **error) {
    return python_tool_run(argv, more, creation->outside, creation->config->python_options, error);
}

/* ---- Requirements ---- */

static bool is_for_pip(const PythonSpec *spec, const Requirement *requirement) {
    return !spec->type->is_conda || g_str_has_prefix(requirement->name, PIP_PREFIX);
}

/* A version may bring its own operator, as ">=1.26" does. */
static char *with_version(const char *name, const char *usual_operator, const char *version) {
    bool needs_operator = *version && !strchr("<>=!~", *version);
    return g_strconcat(name, needs_operator ? usual_operator : "", version, NULL);
}

/* A name may start with options for pip, as "-e ./helpers" does. */
static void add_pip_requirement(GStrvBuilder *words, const Requirement *requirement) {
    const char *name = requirement->name;
    if (g_str_has_prefix(name, PIP_PREFIX))
        name += strlen(PIP_PREFIX);
    g_autofree char *whole = with_version(name, "==", requirement->version);
    g_auto(GStrv) split = NULL;
    bool has_options = *whole == '-' || strstr(whole, " -");
    if (has_options && g_shell_parse_argv(whole, NULL, &split, NULL))
        g_strv_builder_addv(words, (const char **)split);
    else
        g_strv_builder_add(words, whole);
}

/* ASV_RUNNER_PATH names a source tree to use in place of the released package. */
static const char *own_runner(const PythonCreation *creation) {
    const char *path = g_environ_getenv(creation->outside->variables, "ASV_RUNNER_PATH");
    return path && *path ? path : NULL;
}

static GStrv list_pip_requirements(const PythonCreation *creation) {
    const PythonSpec *spec = creation->spec;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    EACH(const Requirement, requirement, spec->requirements)
        if (is_for_pip(spec, requirement))
            add_pip_requirement(words, requirement);
    if (own_runner(creation) || !spec->type->is_conda)
        g_strv_builder_add(words, own_runner(creation) ? own_runner(creation) : "asv_runner");
    return g_strv_builder_end(words);
}

/* ---- pip ---- */

static bool pip_install(const PythonCreation *creation, const char *tool, char *const *packages,
                        GError **error) {
    if (!*packages)
        return true;
    const char *const *argv = g_str_equal(tool, "uv")
                                  ? ARGUMENTS("uv", "pip", "install", "--python", creation->prefix)
                                  : ARGUMENTS("python", "-m", "pip", "install");
    return python_tool_run(argv, packages, creation->inside, creation->config->python_options,
                           error);
}

/* Many suites need none of these, so one that cannot be had does not cost the environment. */
static bool install_if_possible(const PythonCreation *creation, const char *tool,
                                char *const *packages, GError **error) {
    g_autoptr(GError) first_cause = NULL;
    if (pip_install(creation, tool, packages, &first_cause))
        return true;
    if (error_has_code(first_cause, ERROR_CUT_SHORT))
        return error_propagate(error, &first_cause);
    for (; *packages; packages++) {
        g_autoptr(GError) cause = NULL;
        if (pip_install(creation, tool, (char *[]){*packages, NULL}, &cause))
            continue;
        if (error_has_code(cause, ERROR_CUT_SHORT))
            return error_propagate(error, &cause);
        g_autofree char *last = text_last_line(cause->message);
        creation->observer->warn(
            "environment %s lacks %s%s: %s", creation->spec->name, *packages,
            g_str_equal(*packages, "pympler") ? ", and so finds no mem_ benchmarks" : "", last);
    }
    return true;
}

/* The default build gets its requirements by itself, but a project's own commands may count on
 * asv's having installed them. */
static GStrv list_optional_packages(const PythonCreation *creation) {
    const PythonOptions *options = creation->config->python_options;
    g_autoptr(GStrvBuilder) packages = g_strv_builder_new();
    if (!creation->spec->type->is_conda)
        g_strv_builder_addv(packages, (const char **)USUAL_PIP_PACKAGES);
    if (options->build_command || options->install_command) {
        g_autofree char *python = g_build_filename(creation->prefix, "bin", "python", NULL);
        g_auto(GStrv) requires = python_build_requires(creation->config, python);
        g_strv_builder_addv(packages, (const char **) requires);
    }
    return g_strv_builder_end(packages);
}

/* ---- venv and uv ---- */

static char *interpreter_for(const PythonSpec *spec) {
    return g_strconcat(g_ascii_isdigit(*spec->python) ? "python" : "", spec->python, NULL);
}

static bool create_virtual(const PythonCreation *creation, const char *tool, GError **error) {
    if (g_str_equal(tool, "uv"))
        return run_outside(creation,
                           ARGUMENTS("uv", "venv", "--seed", "--no-project", "--python",
                                     creation->spec->python, creation->prefix),
                           NULL, error);
    g_autofree char *interpreter = interpreter_for(creation->spec);
    return run_outside(creation, ARGUMENTS(interpreter, "-m", "venv", creation->prefix), NULL,
                       error);
}

/* ---- conda ---- */

char *python_environment_file(const Config *config, const PythonSpec *spec) {
    const char *named = config->python_options->conda_environment_file;
    if (!spec->type->is_conda || g_strcmp0(named, "IGNORE") == 0)
        return NULL;
    bool is_named = named && *named;
    g_autofree char *path =
        g_canonicalize_filename(is_named ? named : "environment.yml", config->directory);
    return is_named || g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

static void add_channels(GStrvBuilder *words, char *const *channels) {
    for (char *const *channel = channels; *channel; channel++) {
        if (g_str_equal(*channel, "nodefaults"))
            g_strv_builder_add(words, "--override-channels");
        else
            g_strv_builder_add_many(words, "--channel", *channel, NULL);
    }
    if (!g_strv_contains((const char *const *)channels, CONDA_FORGE))
        g_strv_builder_add_many(words, "--channel", CONDA_FORGE, NULL);
}

/* A package's record is named NAME-VERSION-BUILD.json. */
static bool has_conda_package(const PythonCreation *creation, const char *name) {
    g_autofree char *folder = g_build_filename(creation->prefix, "conda-meta", NULL);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("^%s-[^-]+-[^-]+\\.json$", escaped);
    g_auto(GStrv) records = files_list(folder);
    for (char **record = records; *record; record++)
        if (g_regex_match_simple(pattern, *record, G_REGEX_CASELESS, 0))
            return true;
    return false;
}

/* conda would update a package that is named again, past the version that an environment file gave.
 */
static void add_conda_package(GStrvBuilder *words, const PythonCreation *creation, const char *name,
                              const char *version) {
    g_autofree char *package = with_version(name, "=", version);
    if (*version || !has_conda_package(creation, name))
        g_strv_builder_add(words, package);
}

/* An environment file chooses the version of Python, unless the config names some too. */
static GStrv list_conda_packages(const PythonCreation *creation) {
    const PythonSpec *spec = creation->spec;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (spec->is_python_named || !has_conda_package(creation, "python"))
        add_conda_package(words, creation, "python", spec->python);
    add_conda_package(words, creation, "pip", "");
    add_conda_package(words, creation, "asv_runner", "");
    for (const char *const *usual = USUAL_CONDA_PACKAGES; *usual; usual++)
        add_conda_package(words, creation, *usual, "");
    EACH(const Requirement, requirement, spec->requirements)
        if (!is_for_pip(spec, requirement) && !g_str_equal(requirement->name, "python"))
            add_conda_package(words, creation, requirement->name, requirement->version);
    return g_strv_builder_end(words);
}

static bool create_conda(const PythonCreation *creation, const char *tool, GError **error) {
    g_autofree char *file = python_environment_file(creation->config, creation->spec);
    if (file && !run_outside(creation,
                             ARGUMENTS(tool, "env", "create", "--yes", "--prefix", creation->prefix,
                                       "--file", file),
                             NULL, error))
        return false;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, tool, file ? "install" : "create", "--yes", "--prefix",
                            creation->prefix, NULL);
    add_channels(words, creation->config->python_options->conda_channels);
    g_auto(GStrv) argv = g_strv_builder_end(words), packages = list_conda_packages(creation);
    return !*packages || run_outside(creation, (const char *const *)argv, packages, error);
}

/* ---- The choice of a tool ---- */

/* Debian's Python has venv only with the package python3-venv, and a shim may lead nowhere. */
static bool is_available(const PythonCreation *creation, const char *tool) {
    if (g_str_equal(tool, "venv")) {
        g_autofree char *interpreter = interpreter_for(creation->spec);
        return run_outside(creation, ARGUMENTS(interpreter, "-c", "import ensurepip, venv"), NULL,
                           NULL);
    }
    g_autofree char *path = exec_env_find_program(creation->outside, tool);
    return path != NULL;
}

/* conda and micromamba are often only functions of the shell, which name their programs so. */
static const char *find_tool(const PythonCreation *creation) {
    const EnvironmentType *type = creation->spec->type;
    for (const char *const *tool = type->tools; *tool; tool++)
        if (is_available(creation, *tool))
            return *tool;
    for (const char *const *name = ARGUMENTS("MAMBA_EXE", "CONDA_EXE"); type->is_conda && *name;
         name++) {
        const char *path = g_environ_getenv(creation->outside->variables, *name);
        if (path && is_available(creation, path))
            return path;
    }
    return NULL;
}

static bool refuse_for_lack_of_tool(const PythonSpec *spec, GError **error) {
    if (spec->type->is_conda)
        return error_set(error,
                         "there is no micromamba, mamba or conda on the PATH; install one, or "
                         "use: --environment virtualenv");
    g_autofree char *interpreter = interpreter_for(spec);
    return error_set(error,
                     "the PATH has neither uv nor a %s with the module venv; install one, or "
                     "choose another version with --python",
                     interpreter);
}

bool python_create(const PythonCreation *creation, GError **error) {
    const PythonSpec *spec = creation->spec;
    const char *tool = find_tool(creation);
    if (!tool)
        return refuse_for_lack_of_tool(spec, error);
    creation->observer->say("Making environment %s with %s.", spec->name, tool);
    if (!(spec->type->is_conda ? create_conda : create_virtual)(creation, tool, error))
        return false;
    g_auto(GStrv) required = list_pip_requirements(creation);
    g_auto(GStrv) optional = list_optional_packages(creation);
    return pip_install(creation, tool, required, error) &&
           install_if_possible(creation, tool, optional, error);
}

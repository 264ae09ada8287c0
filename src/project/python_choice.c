#include "project/python_choice.h"

#include "base/text.h"
#include "host/files.h"
#include "host/git_tool.h"
#include "host/tool.h"

#include <string.h>

#define DEFAULT_INTERPRETER "python3"

static GStrv output_lines(const char *const *argv) {
    g_auto(ToolResult) result = {0};
    bool has_lines = tool_run(NULL, argv, NULL, &result, NULL) && result.succeeded;
    return g_strsplit(has_lines ? g_strstrip(result.output) : "", "\n", -1);
}

GStrv python_build_requires(const Config *config, const char *interpreter) {
    g_autofree char *path = g_build_filename(config->directory, "pyproject.toml", NULL);
    g_autofree char *helpers = files_part_folder(PART_HELPERS);
    g_autofree char *script = g_build_filename(helpers, "bstore_build_requires.py", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS)
               ? output_lines(ARGUMENTS(interpreter, script, path))
               : g_new0(char *, 1);
}

static const EnvironmentType *type_of_choice(const char *text) {
    const char *colon = strchr(text, ':');
    g_autofree char *name = colon ? g_strndup(text, (gsize)(colon - text)) : NULL;
    return name ? environment_type_find(name) : NULL;
}

bool python_is_choice(const char *text) {
    return type_of_choice(text) || (g_ascii_isdigit(*text) && !strchr(text, '/'));
}

static GStrv list_pythons(const PythonOptions *options, const char *chosen) {
    if (*chosen)
        return g_strdupv((char *[]){(char *)chosen, NULL});
    if (options->pythons)
        return g_strdupv(options->pythons);
    return output_lines(ARGUMENTS(DEFAULT_INTERPRETER, "-IS", "-c",
                                  "import sys; print('%d.%d' % sys.version_info[:2])"));
}

static bool names_pip_package(const GPtrArray *keys) {
    EACH(const MatrixKey, key, keys)
        if (g_str_has_prefix(key->name, PIP_PREFIX))
            return true;
    return false;
}

/* Only the names of pip's packages depend on the build's requirements. */
static GStrv build_requires_for_names(const Config *config) {
    bool is_needed = names_pip_package(config->python_options->matrix);
    EACH(const GPtrArray, rule, config->python_options->include)
        is_needed |= names_pip_package(rule);
    return is_needed ? python_build_requires(config, DEFAULT_INTERPRETER) : NULL;
}

bool python_choose_environments(Config *config, const char *chosen, GError **error) {
    if (!config->python_options && !chosen)
        return true;
    if (!config->python_options)
        return error_set(error,
                         "%s has bstore make no Python environments, so there is none to choose; "
                         "name an interpreter with --python PATH, or see python-environments.md",
                         config->origin);
    if (config->python_error)
        return error_set(error, "%s", config->python_error->message);
    const EnvironmentType *type = chosen ? type_of_choice(chosen) : NULL;
    const char *version = type ? strchr(chosen, ':') + 1 : chosen ? chosen : "";
    g_auto(GStrv) pythons = list_pythons(config->python_options, version);
    if (!*pythons)
        return error_set(error,
                         "%s has no \"pythons\", and there is no " DEFAULT_INTERPRETER
                         " on the PATH to take the version from; add \"pythons\": [\"3.12\"]",
                         config->origin);

    g_auto(GStrv) build_requires = build_requires_for_names(config);
    const MatrixRequest request = {.options = config->python_options,
                                   .type = type ? type : config->python_options->type,
                                   .pythons = (const char *const *)pythons,
                                   .is_chosen = *version != '\0',
                                   .build_requires = (const char *const *)build_requires};
    g_autoptr(GPtrArray) specs = python_matrix_expand(&request);
    if (specs->len == 0)
        return error_set(error, "%s: \"exclude\" leaves no environment; narrow its rules",
                         config->origin);
    config_use_python_specs(config, g_steal_pointer(&specs));
    return true;
}

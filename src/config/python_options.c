#include "config/python_options.h"

#include "base/text.h"
#include "config/python_command.h"

#include <string.h>

static const double DEFAULT_INSTALL_TIMEOUT = 600, DEFAULT_BUILD_CACHE_SIZE = 2;

/* ---- Types ---- */

static const char *const CONDA_TOOLS[] = {"micromamba", "mamba", "conda", NULL};

/* venv comes before uv for "virtualenv", since its pip heeds the user's settings as asv's does. */
static const EnvironmentType TYPES[] = {
    {.name = "virtualenv", .tools = (const char *const[]){"venv", "uv", NULL}},
    {.name = "uv", .tools = (const char *const[]){"uv", "venv", NULL}},
    {.name = "conda", .is_conda = true, .tools = CONDA_TOOLS},
    {.name = "mamba", .is_conda = true, .tools = CONDA_TOOLS},
    {.name = "rattler", .is_conda = true, .tools = CONDA_TOOLS},
};

const EnvironmentType *environment_type_find(const char *name) {
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (g_str_equal(TYPES[i].name, name))
            return &TYPES[i];
    return NULL;
}

static bool read_type(const Reader *reader, const cJSON *value, void *target) {
    const char *names[G_N_ELEMENTS(TYPES) + 1] = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(TYPES); i++)
        names[i] = TYPES[i].name;
    int index = 0;
    if (!read_enum(reader, value, names, &index))
        return false;
    *(const EnvironmentType **)target = &TYPES[index];
    return true;
}

/* ---- The matrix and its rules ---- */

static const char *const SECTIONS[] = {"req", "env", "env_nobuild", NULL};
static const char *const FACTS[] = {"python", "environment_type", "sys_platform", NULL};

static void matrix_key_free(MatrixKey *key) {
    g_free(key->name);
    g_ptr_array_unref(key->values);
    g_free(key);
}

static GPtrArray *matrix_key_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)matrix_key_free);
}

const MatrixKey *matrix_find(const GPtrArray *keys, MatrixSection section, const char *name) {
    EACH(const MatrixKey, key, keys)
        if (key->section == section && g_str_equal(key->name, name))
            return key;
    return NULL;
}

static bool add_value(const Reader *reader, const cJSON *value, MatrixKey *key) {
    char *text = NULL;
    if (!cJSON_IsNull(value) && !read_text(reader, value, &text))
        return false;
    g_ptr_array_add(key->values, text);
    return true;
}

/* An empty list means any version, as "" does. */
static bool add_key(const Reader *reader, const cJSON *member, MatrixSection section, bool is_rule,
                    GPtrArray *keys) {
    MatrixKey *key = g_new(MatrixKey, 1);
    *key = (MatrixKey){.section = section,
                       .name = g_strdup(member->string),
                       .values = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(keys, key);
    if ((section == MATRIX_ENV || section == MATRIX_ENV_NOBUILD) && strchr(key->name, '='))
        return reader_fail(reader, member, "the name of a variable cannot hold '='");
    if (is_rule || !cJSON_IsArray(member))
        return add_value(reader, member, key);
    EACH_JSON(value, member)
        if (!add_value(reader, value, key))
            return false;
    if (key->values->len == 0)
        g_ptr_array_add(key->values, g_strdup(""));
    return true;
}

static bool add_section(const Reader *reader, const cJSON *object, bool is_rule, GPtrArray *keys) {
    int section = text_index(SECTIONS, object->string);
    if (section < 0)
        return reader_unknown(reader, object, "key", object->string, SECTIONS);
    if (!reader_check_object(reader, object))
        return false;
    EACH_JSON(member, object)
        if (!add_key(reader, member, (MatrixSection)section, is_rule, keys))
            return false;
    return true;
}

/* In the older form there are no sections, and every key is a package. */
static bool read_keys(const Reader *reader, const cJSON *object, bool is_rule, GPtrArray *keys) {
    if (!reader_check_object(reader, object))
        return false;
    bool has_sections = false;
    EACH_JSON(member, object)
        has_sections |= text_index(SECTIONS, member->string) >= 0;
    EACH_JSON(member, object) {
        bool is_fact = is_rule && text_index(FACTS, member->string) >= 0;
        bool is_read =
            has_sections && !is_fact
                ? add_section(reader, member, is_rule, keys)
                : add_key(reader, member, is_fact ? MATRIX_FACT : MATRIX_REQ, is_rule, keys);
        if (!is_read)
            return false;
    }
    return true;
}

static bool read_matrix(const Reader *reader, const cJSON *object, void *target) {
    GPtrArray *keys = *(GPtrArray **)target;
    if (!read_keys(reader, object, false, keys))
        return false;
    double combinations = 1;
    EACH(const MatrixKey, key, keys)
        combinations *= key->values->len;
    return combinations <= LIMIT_ENVIRONMENTS ||
           reader_fail(reader, object,
                       "the matrix is over the limit of %d combinations; list "
                       "those that you need in \"include\"",
                       LIMIT_ENVIRONMENTS);
}

static bool read_rules(const Reader *reader, const cJSON *list, GPtrArray *rules) {
    if (!cJSON_IsArray(list))
        return reader_expect(reader, list, "a list such as [{\"python\": \"3.12\"}]");
    EACH_JSON(object, list) {
        GPtrArray *rule = matrix_key_array_new();
        g_ptr_array_add(rules, rule);
        if (!read_keys(reader, object, true, rule))
            return false;
    }
    return true;
}

static bool check_pattern(const Reader *reader, const cJSON *list, const MatrixKey *key) {
    const char *pattern = key->values->pdata[0];
    g_autoptr(GRegex) regex = g_regex_new(pattern ? pattern : "", 0, 0, NULL);
    return regex || reader_fail(reader, list, "\"%s\", for \"%s\", is not a regular expression",
                                pattern, key->name);
}

static bool read_exclude(const Reader *reader, const cJSON *list, void *target) {
    GPtrArray *rules = *(GPtrArray **)target;
    if (!read_rules(reader, list, rules))
        return false;
    EACH(const GPtrArray, rule, rules)
        EACH(const MatrixKey, key, rule)
            if (!check_pattern(reader, list, key))
                return false;
    return true;
}

static bool read_include(const Reader *reader, const cJSON *list, void *target) {
    GPtrArray *rules = *(GPtrArray **)target;
    if (!read_rules(reader, list, rules))
        return false;
    EACH(const GPtrArray, rule, rules) {
        const MatrixKey *python = matrix_find(rule, MATRIX_FACT, "python");
        if (!python || !python->values->pdata[0])
            return reader_fail(reader, list, "each entry of \"include\" needs a \"python\"");
        EACH(const MatrixKey, key, rule)
            if (key->section == MATRIX_FACT && key != python && !check_pattern(reader, list, key))
                return false;
    }
    return true;
}

/* ---- The section ---- */

static bool read_pythons(const Reader *reader, const cJSON *value, void *target) {
    if (!read_texts(reader, value, target))
        return false;
    return **(GStrv *)target || reader_expect(reader, value, "a list such as [\"3.12\"]");
}

static bool read_commands(const Reader *reader, const cJSON *value, void *target) {
    if (cJSON_IsString(value) && !*value->valuestring)
        return read_texts(reader, &(cJSON){.type = cJSON_Array}, target);
    if (!read_texts(reader, value, target))
        return false;
    for (char **line = *(GStrv *)target; *line; line++) {
        g_autoptr(GError) cause = NULL;
        if (!python_command_check(*line, &cause))
            return reader_fail(reader, value, "%s", cause->message);
    }
    return true;
}

#define AT(member) offsetof(PythonOptions, member)

static const Field FIELDS[] = {
    {.key = "environment_type", .read = read_type, .offset = AT(type)},
    {.key = "pythons", .read = read_pythons, .offset = AT(pythons)},
    {.key = "matrix", .read = read_matrix, .offset = AT(matrix)},
    {.key = "include", .read = read_include, .offset = AT(include)},
    {.key = "exclude", .read = read_exclude, .offset = AT(exclude)},
    {.key = "conda_channels", .read = read_texts, .offset = AT(conda_channels)},
    {.key = "conda_environment_file", .read = read_text, .offset = AT(conda_environment_file)},
    {.key = "repo_subdir", .read = read_text, .offset = AT(repo_subdir)},
    {.key = "build_command", .read = read_commands, .offset = AT(build_command)},
    {.key = "install_command", .read = read_commands, .offset = AT(install_command)},
    {.key = "uninstall_command", .read = read_commands, .offset = AT(uninstall_command)},
    {.key = "install_timeout", .read = read_seconds, .offset = AT(install_timeout)},
    {.key = "build_cache_size", .read = read_amount, .offset = AT(build_cache_size)},
    {0},
};

const char **python_options_keys(void) {
    const char **keys = g_new(const char *, G_N_ELEMENTS(FIELDS));
    for (gsize i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        keys[i] = FIELDS[i].key;
    return keys;
}

/* Returns the options of a section that has no keys. */
static PythonOptions *python_options_new(void) {
    PythonOptions *options = g_new(PythonOptions, 1);
    *options = (PythonOptions){
        .type = &TYPES[0],
        .matrix = matrix_key_array_new(),
        .include = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .exclude = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .conda_channels = g_new0(char *, 1),
        .install_timeout = DEFAULT_INSTALL_TIMEOUT,
        .build_cache_size = DEFAULT_BUILD_CACHE_SIZE,
    };
    return options;
}

void python_options_free(PythonOptions *options) {
    g_strfreev(options->pythons);
    g_ptr_array_unref(options->matrix);
    g_ptr_array_unref(options->include);
    g_ptr_array_unref(options->exclude);
    g_strfreev(options->conda_channels);
    g_free(options->conda_environment_file);
    g_free(options->repo_subdir);
    g_strfreev(options->build_command);
    g_strfreev(options->install_command);
    g_strfreev(options->uninstall_command);
    g_free(options);
}

bool read_python_options(const Reader *reader, const cJSON *value, void *target) {
    PythonOptions *options = *(PythonOptions **)target = python_options_new();
    return fields_read(reader, value, FIELDS, options);
}

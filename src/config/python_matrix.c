#include "config/python_matrix.h"

#include "base/json.h"
#include "base/text.h"

#include <string.h>

/* What asv installs in every environment, and so leaves out of its name. */
static const char *const BASE_REQUIREMENTS[] = {"build", "asv_runner", "pympler", NULL};

/* One value for each of some keys, for one version of Python. It borrows them. */
typedef struct {
    const MatrixRequest *request;
    const char *python;
    const GPtrArray *keys; /* MatrixKey */
    guint index;           /* of the combination, where the last key changes fastest */
} Combination;

static const char *value_of(const Combination *combination, const MatrixKey *key) {
    guint rest = combination->index;
    for (guint i = combination->keys->len; i-- > 0;) {
        const MatrixKey *own = combination->keys->pdata[i];
        if (own->section == key->section && g_str_equal(own->name, key->name))
            return own->values->pdata[rest % own->values->len];
        rest /= own->values->len;
    }
    return NULL;
}

/* ---- Rules ---- */

static const char *fact_of(const Combination *combination, const char *name) {
    if (g_str_equal(name, "python"))
        return combination->python;
    return g_str_equal(name, "environment_type") ? combination->request->type->name : "linux";
}

/* A pattern must match the whole value, and null matches only what is left out. */
static bool key_matches(const MatrixKey *key, const Combination *combination) {
    const char *pattern = key->values->pdata[0];
    const char *value =
        key->section == MATRIX_FACT ? fact_of(combination, key->name) : value_of(combination, key);
    if (!pattern || !value)
        return pattern == value;
    g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
    return g_regex_match_simple(whole, value, 0, 0);
}

static bool is_excluded(const Combination *combination) {
    EACH(const GPtrArray, rule, combination->request->options->exclude) {
        bool matches = true;
        EACH(const MatrixKey, key, rule)
            matches &= key_matches(key, combination);
        if (matches)
            return true;
    }
    return false;
}

static bool is_for_this_platform(const Combination *included) {
    EACH(const MatrixKey, key, included->keys)
        if (key->section == MATRIX_FACT && !g_str_equal(key->name, "python") &&
            !key_matches(key, included))
            return false;
    return true;
}

/* ---- Names ---- */

static int order_by_name(gconstpointer a, gconstpointer b) {
    return strcmp((*(const MatrixKey *const *)a)->name, (*(const MatrixKey *const *)b)->name);
}

static bool is_base_requirement(const MatrixRequest *request, const char *name) {
    if (!g_str_has_prefix(name, PIP_PREFIX))
        return false;
    const char *package = name + strlen(PIP_PREFIX);
    return text_index(BASE_REQUIREMENTS, package) >= 0 ||
           text_index(request->build_requires, package) >= 0;
}

static char *name_environment(const Combination *combination) {
    const MatrixRequest *request = combination->request;
    const char *python = combination->python;
    bool is_pypy = !request->type->is_conda && g_str_has_prefix(python, "pypy");
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s-%s%s", request->type->name, is_pypy ? "" : "py", python);

    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, (GPtrArray *)combination->keys, NULL, NULL);
    g_ptr_array_sort(sorted, order_by_name);
    EACH(const MatrixKey, key, sorted)
        if (key->section == MATRIX_REQ && value_of(combination, key) &&
            !is_base_requirement(request, key->name))
            g_string_append_printf(name, "-%s%s", key->name, value_of(combination, key));
    EACH(const MatrixKey, key, sorted)
        if ((key->section == MATRIX_ENV || key->section == MATRIX_ENV_NOBUILD) &&
            value_of(combination, key))
            g_string_append_printf(name, "-%s%s", key->name, value_of(combination, key));

    for (char *at = name->str; *at; at++)
        if ((guchar)*at < ' ' || strchr("<>:\"/^|?*", *at))
            *at = '_';
    return g_string_free(name, FALSE);
}

/* ---- Specs ---- */

static void requirement_free(Requirement *requirement) {
    g_free(requirement->name);
    g_free(requirement->version);
    g_free(requirement);
}

void python_spec_free(PythonSpec *spec) {
    g_free(spec->name);
    g_free(spec->python);
    g_ptr_array_unref(spec->requirements);
    g_strfreev(spec->variables);
    g_strfreev(spec->build_variables);
    g_free(spec);
}

static void add_to_spec(PythonSpec *spec, const MatrixKey *key, const char *value) {
    if (key->section == MATRIX_REQ) {
        Requirement *requirement = g_new(Requirement, 1);
        *requirement = (Requirement){.name = g_strdup(key->name), .version = g_strdup(value)};
        g_ptr_array_add(spec->requirements, requirement);
        return;
    }
    spec->variables = g_environ_setenv(spec->variables, key->name, value, TRUE);
    if (key->section == MATRIX_ENV)
        spec->build_variables = g_environ_setenv(spec->build_variables, key->name, value, TRUE);
}

static void add_spec(GPtrArray *specs, const Combination *combination) {
    const MatrixRequest *request = combination->request;
    g_autofree char *name = name_environment(combination);
    EACH(const PythonSpec, earlier, specs)
        if (g_str_equal(earlier->name, name))
            return;
    PythonSpec *spec = g_new(PythonSpec, 1);
    *spec = (PythonSpec){
        .name = g_steal_pointer(&name),
        .type = request->type,
        .python = g_strdup(combination->python),
        .is_python_named = request->is_chosen || request->options->pythons ||
                           combination->keys != request->options->matrix,
        .requirements = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free),
        .variables = g_new0(char *, 1),
        .build_variables = g_new0(char *, 1),
    };
    EACH(const MatrixKey, key, combination->keys)
        if (key->section != MATRIX_FACT && value_of(combination, key))
            add_to_spec(spec, key, value_of(combination, key));
    g_ptr_array_add(specs, spec);
}

static void add_combinations(GPtrArray *specs, const MatrixRequest *request, const char *python) {
    Combination combination = {
        .request = request, .python = python, .keys = request->options->matrix};
    guint count = 1, earlier_specs = specs->len;
    EACH(const MatrixKey, key, combination.keys)
        count *= key->values->len;
    for (; combination.index < count; combination.index++)
        if (!is_excluded(&combination))
            add_spec(specs, &combination);

    if (request->is_chosen && specs->len == earlier_specs) {
        g_autoptr(GPtrArray) no_keys = g_ptr_array_new();
        add_spec(specs, &(Combination){.request = request, .python = python, .keys = no_keys});
    }
}

GPtrArray *python_matrix_expand(const MatrixRequest *request) {
    GPtrArray *specs = g_ptr_array_new_with_free_func((GDestroyNotify)python_spec_free);
    for (const char *const *python = request->pythons; *python; python++)
        add_combinations(specs, request, *python);
    EACH(const GPtrArray, rule, request->options->include) {
        const Combination included = {
            .request = request,
            .python = matrix_find(rule, MATRIX_FACT, "python")->values->pdata[0],
            .keys = rule};
        if (!request->is_chosen && is_for_this_platform(&included))
            add_spec(specs, &included);
    }
    return specs;
}

char *python_spec_identity(const PythonSpec *spec) {
    g_autoptr(cJSON) identity = cJSON_CreateObject();
    json_put_text(identity, "type", spec->type->name);
    json_put_text(identity, "python", spec->python);
    cJSON *requirements = cJSON_AddObjectToObject(identity, "req");
    EACH(const Requirement, requirement, spec->requirements)
        json_put_text(requirements, requirement->name, requirement->version);
    json_put_texts(identity, "env", (const char *const *)spec->build_variables);
    return json_print(identity);
}

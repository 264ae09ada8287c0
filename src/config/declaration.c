#include "config/declaration.h"

#include "base/text.h"
#include "device/device.h"

#include <math.h>

/* Demands for the cells that `when` selects. Only those that are given apply. */
typedef struct {
    const cJSON *when;
    CellRequirements requirements;
    const cJSON *needs, *smoke;
} CellRule;

static const CellRule NO_RULE = {.requirements = {NAN, NAN, NAN}};

static bool read_needs(const Reader *reader, const cJSON *value, void *target) {
    static const char *const NEEDS[] = {"fp64", NULL};
    CellRule *rule = target;
    g_auto(GStrv) needs = NULL;
    if (!read_texts(reader, value, &needs) || !reader_choices(reader, value, "need", needs, NEEDS))
        return false;
    rule->needs = value;
    rule->requirements.needs_fp64 = needs[0] != NULL;
    return true;
}

static bool read_smoke(const Reader *reader, const cJSON *value, void *target) {
    CellRule *rule = target;
    rule->smoke = value;
    return read_flag(reader, value, &rule->requirements.smoke);
}

static const Field REQUIREMENT_FIELDS[] = {
    {"memory", read_bytes, offsetof(CellRule, requirements.memory)},
    {"largest_buffer", read_bytes, offsetof(CellRule, requirements.largest_buffer)},
    {"work", read_amount, offsetof(CellRule, requirements.work)},
    {"needs", read_needs, 0},
    {"smoke", read_smoke, 0},
    {0},
};

static bool read_boundary(const Reader *reader, const cJSON *value, void *target) {
    g_autofree char *text = NULL;
    return read_text(reader, value, &text) && (*(const char **)target = g_intern_string(text));
}

static const Field WHEN_FIELDS[] = {
    {"when", read_json, offsetof(CellRule, when)},
    {"boundary", read_boundary, offsetof(CellRule, requirements.boundary)},
    {0},
};

static void apply_to_cell(const CellRule *rule, CellRequirements *cell) {
    if (!isnan(rule->requirements.memory))
        cell->memory = rule->requirements.memory;
    if (!isnan(rule->requirements.largest_buffer))
        cell->largest_buffer = rule->requirements.largest_buffer;
    if (!isnan(rule->requirements.work))
        cell->work = rule->requirements.work;
    if (rule->needs)
        cell->needs_fp64 = rule->requirements.needs_fp64;
    if (rule->requirements.boundary)
        cell->boundary = rule->requirements.boundary;
    if (rule->smoke)
        cell->smoke = rule->requirements.smoke;
}

/* Visits only the cells selected, since a worker sends a rule for every cell. */
static bool apply_from_axis(const Reader *reader, const CellRule *rule, Declaration *declaration,
                            guint first_axis, guint index) {
    const GPtrArray *axes = declaration->benchmark->axes;
    if (first_axis == axes->len) {
        apply_to_cell(rule, &declaration->requirements[index]);
        return true;
    }
    const Axis *axis = axes->pdata[first_axis];
    const cJSON *selection = json_get(rule->when, axis->name);
    g_auto(GStrv) selected = NULL;
    if (selection && !read_texts(reader, selection, &selected))
        return false;

    for (char **value = selected ? selected : axis->values; *value; value++) {
        int position = axis_find_value(axis, *value);
        if (position < 0)
            return reader_unknown(reader, selection, "value", *value,
                                  (const char *const *)axis->values);
        if (!apply_from_axis(reader, rule, declaration, first_axis + 1,
                             index * axis->count + (guint)position))
            return false;
    }
    return true;
}

static bool apply_rule(const Reader *reader, const CellRule *rule, Declaration *declaration) {
    if (rule->when && !reader_map(reader, rule->when))
        return false;
    for (const cJSON *axis = rule->when ? rule->when->child : NULL; axis; axis = axis->next) {
        if (benchmark_find_axis(declaration->benchmark, axis->string) < 0) {
            g_autofree const char **names = benchmark_axis_names(declaration->benchmark);
            return reader_unknown(reader, axis, "axis", axis->string, names);
        }
    }
    return apply_from_axis(reader, rule, declaration, 0, 0);
}

static bool apply_rules(const Reader *reader, const cJSON *rules, Declaration *declaration) {
    if (!cJSON_IsArray(rules))
        return reader_expect(reader, rules, "a list such as [{\"when\": {...}, \"memory\": 1024}]");
    EACH_JSON(object, rules) {
        CellRule rule = NO_RULE;
        const FieldSet sets[] = {{WHEN_FIELDS, &rule}, {REQUIREMENT_FIELDS, &rule}, {0}};
        if (!fields_read_sets(reader, object, sets) || !apply_rule(reader, &rule, declaration))
            return false;
    }
    return true;
}

bool read_backends(const Reader *reader, const cJSON *value, void *target) {
    return read_texts(reader, value, target) &&
           reader_choices(reader, value, "back end", *(GStrv *)target, BACKEND_NAMES) &&
           (**(GStrv *)target || reader_expect(reader, value, "a list of at least one back end"));
}

static const Field DECLARATION_FIELDS[] = {
    {"backends", read_backends, offsetof(Declaration, backends)},
    {"any_device", read_flag, offsetof(Declaration, runs_once)},
    {"work_unit", read_name, offsetof(Declaration, work_unit)},
    {"setup_timeout", read_seconds, offsetof(Declaration, setup_timeout)},
    {"timeout", read_seconds, offsetof(Declaration, timeout)},
    {0},
};

static const Field RULES_FIELDS[] = {{"cells", read_json, 0}, {0}};

Declaration *declaration_read(const Reader *reader, const cJSON *object, FieldSet more) {
    g_autoptr(Declaration) declaration = g_new0(Declaration, 1);
    declaration->benchmark = benchmark_new(NULL);
    declaration->backends = g_strsplit(BACKEND_CPU, " ", -1);
    declaration->work_unit = g_strdup("items");

    CellRule every_cell = NO_RULE;
    const cJSON *rules = NULL;
    const FieldSet sets[] = {{BENCHMARK_FIELDS, declaration->benchmark},
                             {DECLARATION_FIELDS, declaration},
                             {REQUIREMENT_FIELDS, &every_cell},
                             {RULES_FIELDS, &rules},
                             more,
                             {0}};
    if (!fields_read_sets(reader, object, sets))
        return NULL;

    const cJSON *backends = json_get(object, "backends");
    if (declaration->runs_once && backends && !cJSON_IsNull(backends)) {
        reader_refuse(reader, object, "give \"any_device\" or \"backends\", not both");
        return NULL;
    }
    if (declaration->runs_once) {
        g_strfreev(declaration->backends);
        declaration->backends = g_strdupv((char **)BACKEND_NAMES);
    }
    declaration->requirements =
        g_new0(CellRequirements, benchmark_cell_count(declaration->benchmark));
    if (!apply_rule(reader, &every_cell, declaration) ||
        (rules && !apply_rules(reader, rules, declaration)))
        return NULL;
    return g_steal_pointer(&declaration);
}

void declaration_free(Declaration *declaration) {
    benchmark_unref(declaration->benchmark);
    g_free(declaration->requirements);
    g_strfreev(declaration->backends);
    g_free(declaration->work_unit);
    g_strfreev(declaration->selection);
    g_free(declaration);
}

#include "kinds/declaration.h"

#include "base/text.h"
#include "device/backend.h"
#include "device/device.h"
#include "model/axis_numbers.h"

#include <math.h>

/* One element of "cells": requirements for the cells that `when` selects. Only those that it gives
 * apply, so an amount is NaN, and `needs` or `smoke` is NULL, until it has been read. */
typedef struct {
    const cJSON *when;
    CellRequirements requirements;
    const cJSON *needs, *smoke;
} CellRule;

static const CellRule NO_RULE = {
    .requirements = {
        .memory = NAN, .largest_buffer = NAN, .work = NAN, .bytes = NAN, .flops = NAN}};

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
    {.key = "memory", .read = read_bytes, .offset = offsetof(CellRule, requirements.memory)},
    {.key = "largest_buffer",
     .read = read_bytes,
     .offset = offsetof(CellRule, requirements.largest_buffer)},
    {.key = "work", .read = read_amount, .offset = offsetof(CellRule, requirements.work)},
    {.key = "bytes", .read = read_bytes, .offset = offsetof(CellRule, requirements.bytes)},
    {.key = "flops", .read = read_amount, .offset = offsetof(CellRule, requirements.flops)},
    {.key = "needs", .read = read_needs},
    {.key = "smoke", .read = read_smoke},
    {0},
};

static bool read_interned(const Reader *reader, const cJSON *value, void *target) {
    g_autofree char *text = NULL;
    if (!read_text(reader, value, &text))
        return false;
    *(const char **)target = g_intern_string(text);
    return true;
}

static const Field WHEN_FIELDS[] = {
    {.key = "when", .read = read_json, .offset = offsetof(CellRule, when)},
    {.key = "boundary", .read = read_interned, .offset = offsetof(CellRule, requirements.boundary)},
    {.key = "skip", .read = read_interned, .offset = offsetof(CellRule, requirements.skip)},
    {0},
};

static void apply_to_cell(const CellRule *rule, CellRequirements *cell) {
    if (!isnan(rule->requirements.memory))
        cell->memory = rule->requirements.memory;
    if (!isnan(rule->requirements.largest_buffer))
        cell->largest_buffer = rule->requirements.largest_buffer;
    if (!isnan(rule->requirements.work))
        cell->work = rule->requirements.work;
    if (!isnan(rule->requirements.bytes))
        cell->bytes = rule->requirements.bytes;
    if (!isnan(rule->requirements.flops))
        cell->flops = rule->requirements.flops;
    cell->on_host |= rule->requirements.on_host;
    if (rule->needs)
        cell->needs_fp64 = rule->requirements.needs_fp64;
    if (rule->requirements.boundary)
        cell->boundary = rule->requirements.boundary;
    if (rule->requirements.skip)
        cell->skip = rule->requirements.skip;
    if (rule->smoke)
        cell->smoke = rule->requirements.smoke;
}

/* Applies a rule to the cells that it selects on `first_axis` and the axes after it. `index`
 * numbers the values chosen on the axes before. Other cells are not visited, since a worker sends a
 * rule for every cell. */
static bool apply_from_axis(const Reader *reader, const CellRule *rule, Declaration *declaration,
                            guint first_axis, guint index) {
    const GPtrArray *axes = declaration->benchmark->axes;
    if (first_axis == axes->len) {
        apply_to_cell(rule, &declaration->requirements[index]);
        return true;
    }
    const Axis *axis = axes->pdata[first_axis];
    const cJSON *chosen = json_get(rule->when, axis->name);
    g_auto(GStrv) selected = NULL;
    if (chosen && !read_texts(reader, chosen, &selected))
        return false;

    for (char **pattern = selected ? selected : axis->values; *pattern; pattern++) {
        int exact = axis_find_value(axis, *pattern);
        if (exact < 0 && !axis_has_match(axis, *pattern))
            return reader_unknown(reader, chosen, "value", *pattern,
                                  (const char *const *)axis->values);
        guint first = exact < 0 ? 0 : (guint)exact, end = exact < 0 ? axis->count : first + 1;
        for (guint i = first; i < end; i++)
            if (axis_value_matches(axis->values[i], *pattern) &&
                !apply_from_axis(reader, rule, declaration, first_axis + 1,
                                 index * axis->count + i))
                return false;
    }
    return true;
}

static bool apply_rule(const Reader *reader, const CellRule *rule, Declaration *declaration) {
    if (rule->when && !reader_check_object(reader, rule->when))
        return false;
    EACH_JSON(axis, rule->when) {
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
        /* Only a worker can say this. In a config it is an unknown key. */
        rule.requirements.on_host = json_flag(object, "on_host");
        const FieldSet sets[] = {{.fields = WHEN_FIELDS, .base = &rule},
                                 {.fields = REQUIREMENT_FIELDS, .base = &rule},
                                 {0}};
        if (!fields_read_sets(reader, object, sets) || !apply_rule(reader, &rule, declaration))
            return false;
    }
    return true;
}

bool read_backends(const Reader *reader, const cJSON *value, void *target) {
    GStrv *backends = target;
    if (!read_texts(reader, value, backends) ||
        !reader_choices(reader, value, "back end", *backends, backend_names()))
        return false;
    return g_strv_length(*backends) > 0 ||
           reader_expect(reader, value, "a list of at least one back end");
}

static const Field DECLARATION_FIELDS[] = {
    {.key = "backends", .read = read_backends, .offset = offsetof(Declaration, backends)},
    {.key = "any_device", .read = read_flag, .offset = offsetof(Declaration, runs_once)},
    {.key = "work_unit", .read = read_name, .offset = offsetof(Declaration, work_unit)},
    {.key = "setup_timeout", .read = read_seconds, .offset = offsetof(Declaration, setup_timeout)},
    {.key = "timeout", .read = read_seconds, .offset = offsetof(Declaration, timeout)},
    {0},
};

static const Field RULES_FIELDS[] = {{.key = "cells", .read = read_json}, {0}};

Declaration *declaration_read(const Reader *reader, const cJSON *object, FieldSet more) {
    g_autoptr(Declaration) declaration = g_new0(Declaration, 1);
    declaration->benchmark = benchmark_new(NULL);
    declaration->backends = g_strsplit(BACKEND_CPU, " ", -1);
    declaration->work_unit = g_strdup("items");

    CellRule every_cell = NO_RULE;
    const cJSON *rules = NULL;
    const FieldSet sets[] = {{.fields = BENCHMARK_FIELDS, .base = declaration->benchmark},
                             {.fields = DECLARATION_FIELDS, .base = declaration},
                             {.fields = REQUIREMENT_FIELDS, .base = &every_cell},
                             {.fields = RULES_FIELDS, .base = &rules},
                             more,
                             {0}};
    if (!fields_read_sets(reader, object, sets))
        return NULL;

    const cJSON *backends = json_get(object, "backends");
    if (declaration->runs_once && backends && !cJSON_IsNull(backends)) {
        reader_fail(reader, object, "give \"any_device\" or \"backends\", not both");
        return NULL;
    }
    if (declaration->runs_once) {
        g_strfreev(declaration->backends);
        declaration->backends = g_strdupv((char **)backend_names());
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
    g_strfreev(declaration->harness_arguments);
    g_free(declaration);
}

bool declaration_has_backend(const Declaration *declaration, const char *backend) {
    return g_strv_contains((const char *const *)declaration->backends, backend);
}

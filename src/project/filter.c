#include "project/filter.h"

#include "base/common.h"
#include "base/text.h"
#include "device/device.h"
#include "model/axis_numbers.h"
#include "model/result_details.h"

#include <string.h>

void filter_clear(Filter *filter) {
    g_free(filter->machine);
    g_strfreev(filter->devices);
    g_strfreev(filter->environments);
    g_clear_pointer(&filter->benches, g_ptr_array_unref);
    g_strfreev(filter->params);
    g_strfreev(filter->metrics);
    g_clear_pointer(&filter->cells, g_hash_table_unref);
}

Filter filter_for_cells(const Context *context, const GPtrArray *cells) {
    Filter filter = {
        .machine = g_strdup(context->machine),
        .devices = g_strdupv((char *[]){context->device, NULL}),
        .environments = g_strdupv((char *[]){context->environment, NULL}),
        .benches = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
        .cells = g_hash_table_new(cell_hash, cell_equal),
    };
    EACH(Cell, cell, cells) {
        g_hash_table_add(filter.cells, cell);
        if (filter_benchmark(&filter, cell->benchmark))
            continue;
        g_autofree char *pattern = text_exact_pattern(cell->benchmark->name);
        g_ptr_array_add(filter.benches, g_regex_new(pattern, 0, 0, NULL));
    }
    return filter;
}

bool filter_is_empty(const Filter *filter) {
    return !(filter->machine || filter->devices || filter->environments || filter->benches ||
             filter->params || filter->metrics || filter->cells || filter->smoke);
}

static bool is_listed(GStrv names, const char *name) {
    return !names || g_strv_contains((const char *const *)names, name);
}

bool filter_environment(const Filter *filter, const char *name) {
    return is_listed(filter->environments, name);
}

static bool passes_device(const Filter *filter, const char *id) {
    if (!filter->devices)
        return true;
    for (char **pattern = filter->devices; *pattern; pattern++)
        if (device_id_matches(id, *pattern))
            return true;
    return false;
}

bool filter_context(const Filter *filter, const Context *context) {
    if (filter->machine && !g_str_equal(filter->machine, context->machine))
        return false;
    return passes_device(filter, context->device) &&
           filter_environment(filter, context->environment);
}

bool filter_benchmark(const Filter *filter, const Benchmark *benchmark) {
    if (!filter->benches)
        return true;
    EACH(const GRegex, regex, filter->benches)
        if (g_regex_match(regex, benchmark->name, 0, NULL))
            return true;
    return false;
}

/* Lends the VALUE of "NAME=VALUE" if NAME is this axis, and otherwise gives NULL. The text cannot
 * simply be split, because the name of an axis may itself contain '='. */
static const char *value_for(const char *param, const Axis *axis) {
    gsize length = strlen(axis->name);
    if (strncmp(param, axis->name, length) != 0 || param[length] != '=')
        return NULL;
    return param + length + 1;
}

/* Whether the cell has the axis that `param` names, with a value that any of `params` gives it. */
static bool has_value_on_axis_of(const Cell *cell, const char *param, GStrv params) {
    for (guint i = 0; i < cell->benchmark->axes->len; i++) {
        const Axis *axis = cell->benchmark->axes->pdata[i];
        if (!value_for(param, axis))
            continue;
        for (char **other = params; *other; other++) {
            const char *pattern = value_for(*other, axis);
            if (pattern && axis_value_matches(cell_value(cell, i), pattern))
                return true;
        }
    }
    return false;
}

bool filter_cell(const Filter *filter, const Cell *cell, bool smoke) {
    for (char **param = filter->params; param && *param; param++)
        if (!has_value_on_axis_of(cell, *param, filter->params))
            return false;
    if (filter->cells && !g_hash_table_contains(filter->cells, cell))
        return false;
    return (smoke || !filter->smoke) && filter_benchmark(filter, cell->benchmark);
}

bool filter_result(const Filter *filter, const Result *result) {
    /* A cell without values is recorded under the metric "time", but concerns every metric. */
    bool has_metric =
        result->summary.rounds == 0 || is_listed(filter->metrics, result->metric.name);
    return has_metric && filter_context(filter, &result->run->context) &&
           (result_is_unlisted(result) || filter_cell(filter, result->cell, result->smoke));
}

GPtrArray *filter_results(const Filter *filter, const GPtrArray *results) {
    GPtrArray *passed = g_ptr_array_new();
    EACH(Result, result, results)
        if (filter_result(filter, result))
            g_ptr_array_add(passed, result);
    return passed;
}

cJSON *filter_selection(const Filter *filter) {
    cJSON *selection = cJSON_CreateObject();
    if (filter->devices)
        json_put_texts(selection, "device", (const char *const *)filter->devices);
    if (filter->benches) {
        cJSON *patterns = cJSON_AddArrayToObject(selection, "bench");
        EACH(const GRegex, regex, filter->benches)
            cJSON_AddItemToArray(patterns, cJSON_CreateString(g_regex_get_pattern(regex)));
    }
    if (filter->params)
        json_put_texts(selection, "param", (const char *const *)filter->params);
    if (filter->cells)
        json_put_number(selection, "cells", g_hash_table_size(filter->cells));
    if (filter->smoke)
        json_put_flag(selection, "smoke", true);
    if (filter->shard.count > 1) {
        g_autofree char *shard =
            g_strdup_printf("%u/%u", filter->shard.number, filter->shard.count);
        json_put_text(selection, "shard", shard);
    }
    return selection;
}

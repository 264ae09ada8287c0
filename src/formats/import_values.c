/* Turns a file's values into the results of a cell; import_builder.h declares the functions. */
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/import_builder.h"
#include "formats/import_cell.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

Quantity quantity_of_counter(const char *name) {
    static const char *const MEASURED[] = {METRIC_TIME, METRIC_DEVICE_TIME, METRIC_PEAK_RSS,
                                           "real_time", "cpu_time",         NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    /* Unlike FLOPS, these may be a count of operations. */
    bool may_be_count = g_str_has_suffix(name, "flops") || g_str_has_suffix(name, "FLOPs");
    bool is_rate = (units_is_rate(name) && !may_be_count) || strstr(lower, "per_sec") ||
                   g_str_equal(lower, "rate");
    g_autofree char *own =
        g_strconcat(text_index(MEASURED, name) < 0 ? "" : "counter_", name, NULL);
    return (Quantity){
        .name = g_intern_string(own), .unit = is_rate ? "1/s" : "", .is_diagnostic = !is_rate};
}

Direction direction_from_text(const char *text) {
    if (text && g_ascii_strcasecmp(text, "higher") == 0)
        return DIRECTION_HIGHER;
    return text && g_ascii_strcasecmp(text, "lower") == 0 ? DIRECTION_LOWER : DIRECTION_UNSTATED;
}

Better better_of(Direction stated, const char *name, const char *unit) {
    if (stated != DIRECTION_UNSTATED)
        return stated == DIRECTION_HIGHER ? BETTER_HIGHER : BETTER_LOWER;
    return units_metric_is_rate(name, unit) ? BETTER_HIGHER : BETTER_LOWER;
}

/* Lends the cell's result for the quantity, adding it if necessary, and sets the factor from the
 * file's unit to the stored one. Returns NULL if the cell is NULL or has ended, or the value is to
 * be left out. */
static Result *result_for(ImportCell *cell, const Quantity *quantity, double *factor) {
    if (!cell || cell->has_ended)
        return NULL;
    *factor = 1;
    g_autofree char *unit = units_normalise(quantity->unit, factor);
    EACH(Result, result, cell->results) {
        if (!g_str_equal(result->metric.name, quantity->name))
            continue;
        if (g_str_equal(result->metric.unit, unit))
            return result;
        /* Either may be the odd one, so neither is kept. */
        g_autofree char *reason = g_strdup_printf("\"%s\" is given both in \"%s\" and in \"%s\"",
                                                  quantity->name, result->metric.unit, unit);
        import_remark(cell->builder, "line %d counts as failed: %s", cell->line, reason);
        import_cell_end(cell, STATUS_FAILED, reason);
        return NULL;
    }
    if (!*quantity->name || strlen(quantity->name) + strlen(unit) > LIMIT_NAME_BYTES) {
        import_omit(cell->builder, cell->line, "a metric needs a name, of at most %d bytes",
                    LIMIT_NAME_BYTES);
        return NULL;
    }
    const Metric metric = {.name = (char *)quantity->name,
                           .unit = unit,
                           .better = better_of(quantity->direction, quantity->name, unit),
                           .role = quantity->is_diagnostic ? ROLE_DIAGNOSTIC : ROLE_PRIMARY};
    g_ptr_array_add(cell->results, result_new(cell->cell, &metric));
    return cell->results->pdata[cell->results->len - 1];
}

void result_refuse_value(Result *result, double value) {
    result->status = isnan(value) ? STATUS_SKIPPED : STATUS_FAILED;
    text_replace(&result->reason,
                 g_strdup(isnan(value) ? "its value is NaN" : "its value is infinite"));
    result->summary = NO_SUMMARY;
}

/* Scripts write -1 for a failure, which would otherwise be the best time of all. */
static void refuse_negative_time(ImportCell *cell, const Quantity *quantity, double value) {
    if (value < 0 && isfinite(value) && g_str_equal(quantity->name, METRIC_TIME))
        import_cell_end(cell, STATUS_FAILED, "its time is negative");
}

/* Most files do not say which repetitions shared a process, so each counts as a round. */
void import_cell_add(ImportCell *cell, const Quantity *quantity, double value) {
    refuse_negative_time(cell, quantity, value);
    double factor = 1;
    Result *result = result_for(cell, quantity, &factor);
    value *= factor;
    if (!result)
        return;
    bool has_both_kinds = isfinite(value) ? result->status != STATUS_OK : result->samples->len > 0;
    if (has_both_kinds)
        import_remark(cell->builder,
                      "values that are not finite are left out where their cell has others");
    if (isfinite(value)) {
        result->status = STATUS_OK;
        g_clear_pointer(&result->reason, g_free);
        result_add_round(result, &value, 1);
    } else if (result->samples->len == 0) {
        result_refuse_value(result, value);
    }
}

void import_cell_add_all(ImportCell *cell, const Quantity *quantity, const cJSON *values) {
    EACH_JSON(value, values)
        import_cell_add(cell, quantity, cJSON_GetNumberValue(value));
}

/* With only one process, its repetitions count as rounds, as those of other files do. */
void import_cell_add_processes(ImportCell *cell, const Quantity *quantity, const cJSON *processes) {
    Result *result = json_first(processes) ? result_for(cell, quantity, &(double){1}) : NULL;
    if (!result)
        return;
    EACH_JSON(values, processes) {
        guint earlier_rounds = result->round_sizes->len;
        import_cell_add_all(cell, quantity, values);
        if (cell->has_ended)
            return;
        guint32 added = result->round_sizes->len - earlier_rounds;
        if (added > 0 && processes->child->next) {
            g_array_set_size(result->round_sizes, earlier_rounds);
            g_array_append_val(result->round_sizes, added);
        }
    }
    if (result->status == STATUS_OK && result->samples->len == 0)
        result_refuse_value(result, NAN);
}

void import_cell_skip(ImportCell *cell, const Quantity *quantity, const char *reason) {
    Result *result = result_for(cell, quantity, &(double){1});
    if (!result || result->samples->len > 0)
        return;
    result->status = STATUS_SKIPPED;
    text_replace(&result->reason, g_strdup(reason));
}

void import_cell_summarise(ImportCell *cell, const Quantity *quantity, double value,
                           double deviation, double count) {
    refuse_negative_time(cell, quantity, value);
    double factor = 1;
    Result *result = result_for(cell, quantity, &factor);
    if (result && !isfinite(value * factor))
        result_refuse_value(result, value * factor);
    else if (result && result->status == STATUS_OK)
        result->summary = stats_summary_without_samples(value * factor, count, deviation * factor);
}

void import_cell_end(ImportCell *cell, Status status, const char *reason) {
    if (!cell || cell->has_ended)
        return;
    cell->has_ended = true;
    g_autofree char *shortened =
        text_shorten(reason && *reason ? reason : "no reason was given", 1000);
    g_ptr_array_set_size(cell->results, 0);
    g_ptr_array_add(cell->results, result_new_status(cell->cell, status, shortened));
}

bool import_cell_has_ended(const ImportCell *cell) {
    return cell && cell->has_ended;
}

#include "cli/output/print_matrix.h"

#include "base/text.h"
#include "base/units.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"

#include <math.h>

#define CELL_COLUMNS "environment benchmark params memory_bytes work needs_fp64 smoke"

cJSON *matrix_new(void) {
    cJSON *matrix = json_new_document();
    cJSON_AddArrayToObject(matrix, "cells");
    return matrix;
}

guint matrix_size(const cJSON *matrix) {
    return (guint)cJSON_GetArraySize(json_get(matrix, "cells"));
}

static cJSON *add_cell(cJSON *matrix, const Suite *suite, const Cell *cell,
                       const CellRequirements *requirements) {
    g_autofree char *label = cell_label(cell);
    cJSON *object = json_append_object(json_get(matrix, "cells"));
    json_put_text(object, "environment", suite->environment->name);
    json_put_text(object, "benchmark", cell->benchmark->name);
    cJSON_AddItemToObject(object, "params", cell_params_json(cell));
    json_put_text(object, "label", label);
    json_put_number(object, "memory_bytes", requirements->memory > 0 ? requirements->memory : NAN);
    json_put_number(object, "work", requirements->work > 0 ? requirements->work : NAN);
    json_put_number(object, "bytes", requirements->bytes > 0 ? requirements->bytes : NAN);
    json_put_number(object, "flops", requirements->flops > 0 ? requirements->flops : NAN);
    json_put_flag(object, "needs_fp64", requirements->needs_fp64);
    json_put_flag(object, "smoke", requirements->smoke);
    return object;
}

void matrix_add_suite(cJSON *matrix, const Suite *suite, const Filter *filter) {
    EACH(const SuiteBenchmark, declared, suite->list->benchmarks) {
        const Declaration *declaration = declared->declaration;
        for (guint i = 0; i < benchmark_cell_count(declaration->benchmark); i++) {
            g_autoptr(Cell) cell = cell_new(declaration->benchmark, i);
            if (filter_cell(filter, cell, declaration->requirements[i].smoke))
                json_put_texts(add_cell(matrix, suite, cell, &declaration->requirements[i]),
                               "backends", (const char *const *)declaration->backends);
        }
    }
}

static void put_action(cJSON *object, const RunSpec *spec, const char *action, const char *reason) {
    json_put_text(object, "machine", spec->context.machine);
    json_put_text(object, "device", spec->context.device);
    json_put_text(object, "action", action);
    json_put_text(object, "reason", reason);
}

void matrix_add_plan(cJSON *matrix, const RunSpec *spec) {
    EACH(const Result, failure, spec->unlisted)
        put_action(add_cell(matrix, spec->suite, failure->cell, &(CellRequirements){0}), spec,
                   "fail", failure->reason);
    EACH(const PlannedCell, planned, spec->plan->cells) {
        cJSON *object = add_cell(matrix, spec->suite, planned->cell, planned->requirements);
        if (planned->check_only)
            put_action(object, spec, "check", "not timed; larger sizes rest on its check");
        else
            put_action(object, spec, planned->skip ? "skip" : "run", planned->skip);
    }
}

static char *heading_of(const cJSON *cell) {
    const Context context = {.machine = (char *)json_text(cell, "machine"),
                             .device = (char *)json_text(cell, "device"),
                             .environment = (char *)json_text(cell, "environment")};
    return context.device ? context_label(&context)
                          : g_strdup_printf("Environment %s", context.environment);
}

static char *join_texts(const cJSON *array) {
    GString *text = g_string_new(NULL);
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
        g_string_append_printf(text, "%s%s", item->valuestring, item->next ? ", " : "");
    return g_string_free(text, FALSE);
}

static void add_row(Report *report, const cJSON *cell) {
    const char *action = json_text(cell, "action");
    double memory = json_number(cell, "memory_bytes");
    report_cell(report, g_strcmp0(action, "run") == 0 ? TONE_PLAIN : TONE_UNSURE, action);
    report_cell(report, TONE_PLAIN, json_text(cell, "label"));
    report_cell_take(report, TONE_PLAIN, isnan(memory) ? NULL : units_format(memory, UNIT_BYTES));
    report_cell(report, TONE_PLAIN, json_flag(cell, "needs_fp64") ? "fp64" : NULL);
    report_cell(report, TONE_PLAIN, json_flag(cell, "smoke") ? "yes" : NULL);
    report_cell_take(report, TONE_PLAIN, join_texts(json_get(cell, "backends")));
    report_cell(report, TONE_PLAIN, json_text(cell, "reason"));
}

void print_matrix(const cJSON *matrix, Format format) {
    const cJSON *cells = json_get(matrix, "cells");
    bool is_plan = json_get(cells->child, "action") != NULL;
    if (format_is_data(format)) {
        print_data(matrix, format, "cells",
                   is_plan ? "machine device " CELL_COLUMNS " action reason"
                           : CELL_COLUMNS " backends");
        return;
    }
    g_autoptr(Report) report = report_new(format);
    g_autofree char *heading = NULL;
    guint count = 0, skipped = 0;
    EACH_JSON(cell, cells) {
        g_autofree char *own = heading_of(cell);
        if (g_strcmp0(own, heading) != 0) {
            text_replace(&heading, g_steal_pointer(&own));
            report_heading(report, "%s", heading);
            report_table(report, "action|cell|>memory|needs|smoke|back ends|reason");
        }
        add_row(report, cell);
        count += !is_plan || g_str_equal(json_text(cell, "action"), "run");
        skipped += is_plan && g_str_equal(json_text(cell, "action"), "skip");
    }
    if (is_plan)
        report_line(report, "%u cell%s would run, and %u be skipped.", count, text_plural(count),
                    skipped);
    else
        report_line(report, "%u cell%s.", count, text_plural(count));
    report_print(report);
}

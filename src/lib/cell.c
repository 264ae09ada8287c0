#include "lib/cell.h"

#include "lib/util.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

CellState bstore_describe_cell(const bstore_benchmark *benchmark, size_t index) {
    CellState cell = {.benchmark = benchmark, .index = index};
    if (benchmark->describe)
        benchmark->describe(&cell.base);
    return cell;
}

void bstore_clear_cell(CellState *cell) {
    for (size_t i = 0; i < cell->metric_count; i++) {
        free(cell->metrics[i].name);
        free(cell->metrics[i].unit);
    }
    free(cell->metrics);
    for (size_t i = 0; i < cell->stage_count; i++)
        free(cell->stages[i].name);
    free(cell->stages);
    free(cell->description.boundary);
    free(cell->check.failure);
    free(cell->skip_reason);
    free(cell->fail_reason);
}

/* ---- Describing a cell ---- */

/* Ends the program if the cell is already running: bstore makes its plan from the descriptions
 * before any cell runs, so a later change would be ignored. */
static CellDescription *writable_description(bstore_state *state, const char *caller) {
    if (cell_of(state)->device)
        bstore_die("%s() describes a cell; call it in the function given to bstore_cells()",
                   caller);
    return &cell_of(state)->description;
}

void bstore_cell_memory(bstore_state *state, double bytes) {
    writable_description(state, __func__)->memory = bytes;
}

void bstore_cell_largest_buffer(bstore_state *state, double bytes) {
    writable_description(state, __func__)->largest_buffer = bytes;
}

void bstore_cell_work(bstore_state *state, double items) {
    writable_description(state, __func__)->work = items;
}

void bstore_cell_bytes(bstore_state *state, double bytes) {
    writable_description(state, __func__)->bytes = bytes;
}

void bstore_cell_flops(bstore_state *state, double operations) {
    writable_description(state, __func__)->flops = operations;
}

void bstore_cell_needs_fp64(bstore_state *state) {
    writable_description(state, __func__)->needs_fp64 = true;
}

void bstore_cell_smoke(bstore_state *state) {
    writable_description(state, __func__)->smoke = true;
}

void bstore_cell_boundary(bstore_state *state, const char *text) {
    bstore_set_text(&writable_description(state, __func__)->boundary, text);
}

void bstore_cell_on_host(bstore_state *state) {
    writable_description(state, __func__)->on_host = true;
}

/* ---- Reading its parameters ---- */

const char *bstore_axis_value(const CellState *cell, size_t axis) {
    const DeclaredAxis *axes = cell->benchmark->axes;
    size_t index = cell->index;
    for (size_t later = axis + 1; later < cell->benchmark->axis_count; later++)
        index /= axes[later].count;
    return axes[axis].values[index % axes[axis].count];
}

const char *bstore_string(const bstore_state *state, const char *axis) {
    const bstore_benchmark *benchmark = cell_of(state)->benchmark;
    size_t index = bstore_find_axis(benchmark, axis);
    if (index == benchmark->axis_count)
        bstore_die("%s has no axis \"%s\"; declare it with bstore_axis()", benchmark->name, axis);
    return bstore_axis_value(cell_of(state), index);
}

double bstore_double(const bstore_state *state, const char *axis) {
    const char *text = bstore_string(state, axis);
    char *end = NULL;
    double number = bstore_parse_number(text, &end);
    if (end > text && *end == '^' && isdigit((unsigned char)end[1]))
        number = pow(number, (double)strtol(end + 1, &end, 10));
    if (end == text || *end)
        bstore_die("%s=%s is not a number; read it with bstore_string()", axis, text);
    return number;
}

int64_t bstore_int(const bstore_state *state, const char *axis) {
    const char *text = bstore_string(state, axis);
    double number = bstore_double(state, axis);
    if (number != floor(number) || fabs(number) > 0x1p63)
        bstore_die("%s=%s is not a 64-bit integer; read it with bstore_double()", axis, text);

    /* Plain digits are read again as an integer, since a double rounds those above 2^53. */
    char *end = NULL;
    int64_t exact = strtoll(text, &end, 10);
    return *end ? (int64_t)number : exact;
}

bool bstore_is(const bstore_state *state, const char *axis, const char *value) {
    return strcmp(bstore_string(state, axis), value) == 0;
}

const void *bstore_data(const bstore_state *state) {
    return cell_of(state)->benchmark->data;
}

/* ---- Reporting its outcome ---- */

/* Sets `*reason` unless the cell already has a reason, and cuts the current sample short. */
static void end_with_reason(CellState *cell, char **reason, const char *format, va_list arguments) {
    if (!is_skipped_or_failed(cell))
        *reason = bstore_vformat(format, arguments);
    cell->base.remaining = 0;
}

void bstore_skip(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_with_reason(cell_of(state), &cell_of(state)->skip_reason, format, arguments);
    va_end(arguments);
}

void bstore_fail(bstore_state *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    end_with_reason(cell_of(state), &cell_of(state)->fail_reason, format, arguments);
    va_end(arguments);
}

void bstore_metric(bstore_state *state, const char *name, double value, const char *unit,
                   bstore_better better) {
    CellState *cell = cell_of(state);
    size_t i = 0;
    while (i < cell->metric_count && strcmp(cell->metrics[i].name, name) != 0)
        i++;
    if (i == cell->metric_count) {
        cell->metrics = bstore_grow(cell->metrics, cell->metric_count++, sizeof(CustomMetric));
        cell->metrics[i].name = bstore_format("%s", name);
    }
    CustomMetric *metric = &cell->metrics[i];
    bstore_set_text(&metric->unit, unit ? unit : "");
    metric->value = value;
    metric->better = better;
}

/* The program's declarations, and reading a cell of them. */
#include "lib/internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 1000000 };

static bstore_benchmark *first;
static bstore_benchmark **last = &first;

const bstore_benchmark *bstore_first_benchmark(void) {
    return first;
}

static void set_text(char **target, const char *text) {
    free(*target);
    *target = text ? bstore_format("%s", text) : NULL;
}

bstore_benchmark *bstore_add(const char *name, bstore_function *function) {
    if (!name || !function)
        bstore_die("bstore_add() needs a name and a function");
    bstore_benchmark *benchmark = bstore_grow(NULL, 0, sizeof *benchmark);
    set_text(&benchmark->name, name);
    benchmark->function = function;
    benchmark->tolerances[BSTORE_SINGLE] = (Tolerance){1e-3, 1e-4};
    benchmark->tolerances[BSTORE_DOUBLE] = (Tolerance){1e-6, 1e-9};
    *last = benchmark;
    last = &benchmark->next;
    return benchmark;
}

static void free_benchmark(bstore_benchmark *benchmark) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        DeclaredAxis *axis = &benchmark->axes[i];
        for (size_t value = 0; value < axis->count; value++)
            free(axis->values[value]);
        free(axis->values);
        free(axis->name);
        free(axis->default_value);
    }
    free(benchmark->axes);
    for (size_t i = 0; i < benchmark->backend_count; i++)
        free(benchmark->backends[i]);
    free(benchmark->backends);
    free(benchmark->name);
    free(benchmark->version);
    free(benchmark->boundary);
    free(benchmark->cache);
    free(benchmark->reference);
    free(benchmark->work_unit);
    free(benchmark);
}

void bstore_free_benchmarks(void) {
    while (first) {
        bstore_benchmark *next = first->next;
        free_benchmark(first);
        first = next;
    }
    last = &first;
}

/* The number of axes when there is no such one. */
static size_t find_axis(const bstore_benchmark *benchmark, const char *name) {
    size_t i = 0;
    while (i < benchmark->axis_count && strcmp(benchmark->axes[i].name, name) != 0)
        i++;
    return i;
}

static void append_texts(char ***texts, size_t *count, va_list more) {
    for (const char *text = NULL; (text = va_arg(more, const char *));) {
        *texts = bstore_grow(*texts, *count, sizeof **texts);
        set_text(&(*texts)[(*count)++], text);
    }
}

void bstore_add_axis(bstore_benchmark *benchmark, const char *name, int is_size, ...) {
    size_t index = find_axis(benchmark, name);
    if (index == benchmark->axis_count)
        benchmark->axes =
            bstore_grow(benchmark->axes, benchmark->axis_count++, sizeof(DeclaredAxis));
    DeclaredAxis *axis = &benchmark->axes[index];
    set_text(&axis->name, name);
    axis->is_size = is_size;

    va_list values;
    va_start(values, is_size);
    append_texts(&axis->values, &axis->count, values);
    va_end(values);
}

void bstore_axis_default(bstore_benchmark *benchmark, const char *name, const char *value) {
    size_t index = find_axis(benchmark, name);
    if (index == benchmark->axis_count)
        bstore_die("%s has no axis \"%s\"; add it before its default", benchmark->name, name);
    set_text(&benchmark->axes[index].default_value, value);
}

void bstore_add_backends(bstore_benchmark *benchmark, ...) {
    va_list names;
    va_start(names, benchmark);
    append_texts(&benchmark->backends, &benchmark->backend_count, names);
    va_end(names);
}

void bstore_cold_cache(bstore_benchmark *benchmark) {
    benchmark->wants_cold_cache = true;
    if (!benchmark->cache)
        bstore_cache(benchmark, "cold: the last level is overwritten before each call");
}

void bstore_cells(bstore_benchmark *benchmark, bstore_function *describe) {
    benchmark->describe = describe;
}

void bstore_version(bstore_benchmark *benchmark, const char *version) {
    set_text(&benchmark->version, version);
}

void bstore_boundary(bstore_benchmark *benchmark, const char *text) {
    set_text(&benchmark->boundary, text);
}

void bstore_cache(bstore_benchmark *benchmark, const char *text) {
    set_text(&benchmark->cache, text);
}

void bstore_reference(bstore_benchmark *benchmark, const char *text) {
    set_text(&benchmark->reference, text);
}

void bstore_work_unit(bstore_benchmark *benchmark, const char *unit) {
    set_text(&benchmark->work_unit, unit);
}

void bstore_timeout(bstore_benchmark *benchmark, double seconds) {
    benchmark->timeout = seconds;
}

void bstore_tolerance(bstore_benchmark *benchmark, bstore_precision precision, double rtol,
                      double atol) {
    benchmark->tolerances[precision == BSTORE_DOUBLE] = (Tolerance){rtol, atol};
}

void bstore_set_data(bstore_benchmark *benchmark, const void *data) {
    benchmark->data = data;
}

static double count_cells(const bstore_benchmark *benchmark) {
    double count = 1;
    for (size_t i = 0; i < benchmark->axis_count; i++)
        count *= (double)benchmark->axes[i].count;
    return count;
}

size_t bstore_cell_count(const bstore_benchmark *benchmark) {
    return (size_t)count_cells(benchmark);
}

bool bstore_has_too_many_cells(void) {
    double total = 0;
    for (const bstore_benchmark *each = first; each; each = each->next)
        total += count_cells(each);
    return total > MAX_CELLS;
}

CellState bstore_describe_cell(const bstore_benchmark *benchmark, size_t index) {
    CellState cell = {.benchmark = benchmark, .index = index};
    if (benchmark->describe)
        benchmark->describe(&cell.base);
    return cell;
}

/* The plan is made before any cell runs, so a later word would be lost. */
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

void bstore_cell_needs_fp64(bstore_state *state) {
    writable_description(state, __func__)->needs_fp64 = true;
}

void bstore_cell_smoke(bstore_state *state) {
    writable_description(state, __func__)->smoke = true;
}

void bstore_cell_boundary(bstore_state *state, const char *text) {
    set_text(&writable_description(state, __func__)->boundary, text);
}

void bstore_cell_on_host(bstore_state *state) {
    writable_description(state, __func__)->on_host = true;
}

const char *bstore_axis_value(const CellState *cell, size_t axis) {
    const DeclaredAxis *axes = cell->benchmark->axes;
    size_t index = cell->index;
    for (size_t later = axis + 1; later < cell->benchmark->axis_count; later++)
        index /= axes[later].count;
    return axes[axis].values[index % axes[axis].count];
}

const char *bstore_string(const bstore_state *state, const char *axis) {
    const bstore_benchmark *benchmark = cell_of(state)->benchmark;
    size_t index = find_axis(benchmark, axis);
    if (index == benchmark->axis_count)
        bstore_die("%s has no axis \"%s\"; declare it with bstore_axis()", benchmark->name, axis);
    return bstore_axis_value(cell_of(state), index);
}

double bstore_double(const bstore_state *state, const char *axis) {
    const char *text = bstore_string(state, axis);
    char *end = NULL;
    double number = bstore_parse_number(text, &end);
    if (end == text || *end)
        bstore_die("%s=%s is not a number; read it with bstore_string()", axis, text);
    return number;
}

int64_t bstore_int(const bstore_state *state, const char *axis) {
    const char *text = bstore_string(state, axis);
    double number = bstore_double(state, axis);
    if (number != floor(number) || fabs(number) > 0x1p63)
        bstore_die("%s=%s is not a 64-bit integer; read it with bstore_double()", axis, text);

    /* Digits are read exactly; "1e6" and "0x100" go through a double. */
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

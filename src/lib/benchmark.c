#include "lib/benchmark.h"

#include "lib/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CELLS = 1000000 };

static bstore_benchmark *first_benchmark;
static bstore_benchmark **last_link = &first_benchmark; /* where the next one is appended */

const bstore_benchmark *bstore_first_benchmark(void) {
    return first_benchmark;
}

bstore_benchmark *bstore_add(const char *name, bstore_function *function) {
    if (!name || !function)
        bstore_die("bstore_add() needs a name and a function");
    bstore_benchmark *benchmark = bstore_new(sizeof *benchmark);
    bstore_set_text(&benchmark->name, name);
    benchmark->function = function;
    benchmark->tolerances[BSTORE_SINGLE] = (Tolerance){.rtol = 1e-3, .atol = 1e-4};
    benchmark->tolerances[BSTORE_DOUBLE] = (Tolerance){.rtol = 1e-6, .atol = 1e-9};
    *last_link = benchmark;
    last_link = &benchmark->next;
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
    while (first_benchmark) {
        bstore_benchmark *next = first_benchmark->next;
        free_benchmark(first_benchmark);
        first_benchmark = next;
    }
    last_link = &first_benchmark;
}

size_t bstore_find_axis(const bstore_benchmark *benchmark, const char *name) {
    size_t i = 0;
    while (i < benchmark->axis_count && strcmp(benchmark->axes[i].name, name) != 0)
        i++;
    return i;
}

/* Takes `text`, and appends it to an array of `*count`. */
static void append_text(char ***texts, size_t *count, char *text) {
    *texts = bstore_grow(*texts, *count, sizeof **texts);
    (*texts)[(*count)++] = text;
}

/* Appends copies of the strings in `more`, which ends with NULL. */
static void append_texts(char ***texts, size_t *count, va_list more) {
    const char *text = NULL;
    while ((text = va_arg(more, const char *)))
        append_text(texts, count, bstore_format("%s", text));
}

static DeclaredAxis *find_or_add_axis(bstore_benchmark *benchmark, const char *name, bool is_size) {
    size_t index = bstore_find_axis(benchmark, name);
    if (index == benchmark->axis_count)
        benchmark->axes =
            bstore_grow(benchmark->axes, benchmark->axis_count++, sizeof(DeclaredAxis));
    DeclaredAxis *axis = &benchmark->axes[index];
    bstore_set_text(&axis->name, name);
    axis->is_size = is_size;
    return axis;
}

void bstore_add_axis(bstore_benchmark *benchmark, const char *name, int is_size, ...) {
    DeclaredAxis *axis = find_or_add_axis(benchmark, name, is_size);
    va_list values;
    va_start(values, is_size);
    append_texts(&axis->values, &axis->count, values);
    va_end(values);
}

static void append_integer(DeclaredAxis *axis, int64_t value) {
    if (axis->count >= MAX_CELLS)
        bstore_die("axis \"%s\" has over %d values; use a larger step", axis->name, MAX_CELLS);
    append_text(&axis->values, &axis->count, bstore_format("%" PRId64, value));
}

void bstore_range(bstore_benchmark *benchmark, const char *name, int64_t first, int64_t last,
                  int64_t step) {
    if (first > last || step < 1)
        bstore_die("the range of axis \"%s\" needs first <= last, and a step of 1 or more", name);
    DeclaredAxis *axis = find_or_add_axis(benchmark, name, false);
    int64_t value = first;
    do
        append_integer(axis, value);
    while (!__builtin_add_overflow(value, step, &value) && value <= last);
}

void bstore_size_range(bstore_benchmark *benchmark, const char *name, int64_t first, int64_t last,
                       int64_t factor) {
    if (first < 1 || first > last || factor < 2)
        bstore_die("the range of axis \"%s\" needs 1 <= first <= last, and a factor of 2 or more",
                   name);
    DeclaredAxis *axis = find_or_add_axis(benchmark, name, true);
    int64_t value = first;
    do
        append_integer(axis, value);
    while (!__builtin_mul_overflow(value, factor, &value) && value <= last);
}

void bstore_axis_default(bstore_benchmark *benchmark, const char *name, const char *value) {
    size_t index = bstore_find_axis(benchmark, name);
    if (index == benchmark->axis_count)
        bstore_die("%s has no axis \"%s\"; add it before its default", benchmark->name, name);
    bstore_set_text(&benchmark->axes[index].default_value, value);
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
    bstore_set_text(&benchmark->version, version);
}

void bstore_boundary(bstore_benchmark *benchmark, const char *text) {
    bstore_set_text(&benchmark->boundary, text);
}

void bstore_cache(bstore_benchmark *benchmark, const char *text) {
    bstore_set_text(&benchmark->cache, text);
}

void bstore_reference(bstore_benchmark *benchmark, const char *text) {
    bstore_set_text(&benchmark->reference, text);
}

void bstore_work_unit(bstore_benchmark *benchmark, const char *unit) {
    bstore_set_text(&benchmark->work_unit, unit);
}

void bstore_timeout(bstore_benchmark *benchmark, double seconds) {
    benchmark->timeout = seconds;
}

void bstore_tolerance(bstore_benchmark *benchmark, bstore_precision precision, double rtol,
                      double atol) {
    bstore_precision index = precision == BSTORE_DOUBLE ? BSTORE_DOUBLE : BSTORE_SINGLE;
    benchmark->tolerances[index] = (Tolerance){.rtol = rtol, .atol = atol};
}

void bstore_set_data(bstore_benchmark *benchmark, const void *data) {
    benchmark->data = data;
}

/* Counts in floating point, so that a huge matrix cannot overflow. */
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
    for (const bstore_benchmark *each = first_benchmark; each; each = each->next)
        total += count_cells(each);
    return total > MAX_CELLS;
}

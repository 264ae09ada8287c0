/* The benchmarks that the program has declared with bstore_add() and the functions that follow it
 * in bstore.h. They are kept in one list, in the order of declaration. */
#pragma once

#include "lib/bstore.h"

#pragma GCC visibility push(hidden)

/* One parameter of a benchmark, with the values that it takes. */
typedef struct {
    char *name;
    char **values;
    size_t count;
    bool is_size;        /* it was declared with bstore_size_axis() */
    char *default_value; /* from bstore_axis_default(), or NULL */
} DeclaredAxis;

/* A check accepts an error of up to atol + rtol * |expected|. */
typedef struct {
    double rtol, atol;
} Tolerance;

/* A benchmark owns its strings and arrays. Whatever was not declared is NULL or 0. */
struct bstore_benchmark {
    bstore_benchmark *next;
    char *name;
    bstore_function *function;
    bstore_function *describe; /* from bstore_cells() */
    const void *data;          /* from bstore_set_data(); it belongs to the user */
    DeclaredAxis *axes;
    size_t axis_count;
    char *version, *boundary, *cache, *reference, *work_unit;
    char **backends;
    size_t backend_count;
    bool wants_cold_cache;
    double timeout;          /* in seconds */
    Tolerance tolerances[2]; /* indexed by bstore_precision */
};

/* Returns the first benchmark of the list, or NULL if none was declared. Do not free it. */
const bstore_benchmark *bstore_first_benchmark(void);

/* Frees every benchmark and empties the list. */
void bstore_free_benchmarks(void);

/* Returns the index of the axis with this name, or `axis_count` if there is no such axis. */
size_t bstore_find_axis(const bstore_benchmark *benchmark, const char *name);

/* Returns whether the benchmarks together have more than a million cells, which bstore refuses. */
bool bstore_has_too_many_cells(void);

/* Returns the number of combinations of the axes' values. Ask bstore_has_too_many_cells() first,
 * since the number may not fit a size_t otherwise. */
size_t bstore_cell_count(const bstore_benchmark *benchmark);

#pragma GCC visibility pop

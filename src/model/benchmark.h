/* A benchmark as it is stored with its results, and its cells. A cell is one value for each axis,
 * and all the cells together are the benchmark's matrix.
 *
 * Benchmarks and cells are reference counted, and do not change once they are built, so threads may
 * share them. Each function that returns one gives the caller a reference. */
#pragma once

#include "base/fields.h"

/* A named parameter of a benchmark, with its values. */
typedef struct {
    char *name;
    GStrv values;
    guint count;           /* of values */
    bool is_size;          /* it only scales the problem */
    char *default_value;   /* the value of results from before the axis was added, or NULL */
    GHashTable *positions; /* value -> position + 1 */
} Axis;

/* A named function or command to be measured, with its axes. The texts other than the name may be
 * NULL. */
typedef struct {
    char *name;
    GPtrArray *axes; /* Axis, in the order declared */
    char *version;   /* results of different versions are not compared */
    char *boundary;  /* what is timed */
    char *cache;     /* the state of caches when timing starts */
    char *reference; /* what outputs are checked against */
    /* These two only describe it to people, so no digest covers them. */
    char *pretty_name;
    char *source; /* its code */
} Benchmark;

/* The table for reading a benchmark's JSON, which is the same in a config, from a worker and in the
 * store. Its target is a Benchmark from benchmark_new(). */
extern const Field BENCHMARK_FIELDS[];

/* Returns a benchmark without axes. It copies the name, which is NULL for a benchmark that is about
 * to be read. */
Benchmark *benchmark_new(const char *name);

/* These add a reference and drop one. The last one to be dropped frees the benchmark. */
Benchmark *benchmark_ref(Benchmark *benchmark);
void benchmark_unref(Benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Benchmark, benchmark_unref)

/* Reads what benchmark_to_json() wrote, ignoring unknown keys. Errors start with `origin`. */
Benchmark *benchmark_from_json(const cJSON *object, const char *origin, GError **error);

/* Returns a benchmark with a single cell. `params` is an object with one value for each axis.
 * Anything else sets the reader's error, and gives NULL. */
Benchmark *benchmark_with_one_cell(const Reader *reader, const char *name, const cJSON *params);

/* Returns a new object with the keys of BENCHMARK_FIELDS. */
cJSON *benchmark_to_json(const Benchmark *benchmark);

/* Returns the number of cells in the matrix, which is 1 for a benchmark without axes. */
guint benchmark_cell_count(const Benchmark *benchmark);

/* Whether any of its axes is a size axis. */
bool benchmark_has_size_axes(const Benchmark *benchmark);

/* Returns the names of the axes, followed by NULL. Free the array with g_free(), and not the
 * names. */
const char **benchmark_axis_names(const Benchmark *benchmark);

/* Returns the index of the axis with this name, or -1. */
int benchmark_find_axis(const Benchmark *benchmark, const char *name);

/* Returns the index of the value on its axis, or -1. The value may be NULL. */
int axis_find_value(const Axis *axis, const char *value);

/* Whether axis_value_matches() holds for any of its values. */
bool axis_has_match(const Axis *axis, const char *pattern);

/* One cell of a benchmark. The benchmark's name and `params` together identify it. */
typedef struct {
    Benchmark *benchmark;
    char *params;      /* a JSON object with sorted keys, without axes that are at their default */
    guint hash;        /* of the benchmark's name and `params` */
    guint positions[]; /* for each axis, the index of the cell's value */
} Cell;

/* Returns the cell with this index, which is below benchmark_cell_count(). Cells are numbered with
 * the last axis changing fastest. */
Cell *cell_new(Benchmark *benchmark, guint index);

/* Returns the cell that has the values of the object `params`, or NULL if the benchmark has none.
 * An axis that `params` lacks takes its default value, and other keys are ignored. */
Cell *cell_from_params(Benchmark *benchmark, const cJSON *params);

/* These add a reference and drop one. A cell holds a reference to its benchmark. */
Cell *cell_ref(Cell *cell);
void cell_unref(Cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_unref)

/* Lends the cell's value on the axis with this index. */
const char *cell_value(const Cell *cell, guint axis);

/* Returns a new object with the cell's value on every axis, in the order declared. */
cJSON *cell_params_json(const Cell *cell);

/* Returns the cell's name for people, such as "axpy n=1024 precision=single". The caller frees
 * it. */
char *cell_label(const Cell *cell);

/* Like cell_label(), but leaves out the axis with this name, which may be NULL. */
char *cell_label_without(const Cell *cell, const char *axis);

/* For hash tables of cells. Cells are equal if their names and `params` are, even where their
 * benchmarks declare other values or another order. */
guint cell_hash(gconstpointer cell);
gboolean cell_equal(gconstpointer a, gconstpointer b);

/* Orders cells for display: by benchmark name, and then in the order of the declared values. */
int cell_order(const Cell *a, const Cell *b);

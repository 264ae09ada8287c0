/* A benchmark as it is stored with its results, and the cells of its matrix.
 * Both are counted references, and do not change once built. */
#pragma once

#include "base/fields.h"

typedef struct {
    char *name;
    GStrv values;
    guint count;
    bool is_size;
    char *default_value;   /* the value that results from before the axis stand for, or NULL */
    GHashTable *positions; /* value -> position + 1 */
} Axis;

typedef struct {
    char *name;
    GPtrArray *axes; /* Axis, in the order declared */
    char *version;   /* results of different versions are not compared */
    char *boundary;  /* what is timed */
    char *cache;     /* the state of caches when timing starts */
    char *reference; /* what outputs are checked against */
} Benchmark;

/* The keys that describe a benchmark: the same in a config, from a worker and in the store. */
extern const Field BENCHMARK_FIELDS[];

Benchmark *benchmark_new(const char *name);
Benchmark *benchmark_ref(Benchmark *benchmark);
void benchmark_unref(Benchmark *benchmark);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Benchmark, benchmark_unref)

Benchmark *benchmark_from_json(const cJSON *object, const char *origin, GError **error);

/* A benchmark of one cell, whose `params` are an object of values. */
Benchmark *benchmark_of_point(const Reader *reader, const char *name, const cJSON *params);

cJSON *benchmark_to_json(const Benchmark *benchmark);

guint benchmark_cell_count(const Benchmark *benchmark);
bool benchmark_has_size_axes(const Benchmark *benchmark);

/* The names of the axes, ending with NULL. Free the array alone. */
const char **benchmark_axis_names(const Benchmark *benchmark);

/* The place of an axis among the benchmark's, or of a value on its axis; -1 when there is none. */
int benchmark_find_axis(const Benchmark *benchmark, const char *name);
int axis_find_value(const Axis *axis, const char *value);

typedef struct {
    Benchmark *benchmark;
    char *params;      /* JSON with sorted keys and no default value: with the name, its identity */
    guint positions[]; /* on each axis */
} Cell;

/* Cells are numbered with the last axis fastest. */
Cell *cell_new(Benchmark *benchmark, guint index);

/* NULL when `params` is not a point of the benchmark's matrix. */
Cell *cell_from_params(Benchmark *benchmark, const cJSON *params);

Cell *cell_ref(Cell *cell);
void cell_unref(Cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_unref)

const char *cell_value(const Cell *cell, guint axis);

/* The parameters as an object, in the order declared. */
cJSON *cell_params_json(const Cell *cell);

/* "axpy n=1024 precision=single" */
char *cell_label(const Cell *cell);
char *cell_label_without(const Cell *cell, const char *axis); /* which may be NULL */

/* Identity, for hash tables: by names and values, never by position. */
guint cell_hash(gconstpointer cell);
gboolean cell_equal(gconstpointer a, gconstpointer b);

/* The order for display: by name, then as declared. */
int cell_order(const Cell *a, const Cell *b);

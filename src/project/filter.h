/* Which contexts, cells and metrics a command is about, as its options chose them. */
#pragma once

#include "base/json.h"
#include "model/benchmark.h"
#include "model/record.h"

/* One of the parts into which --shard splits a suite. */
typedef struct {
    guint number; /* from 1 to `count` */
    guint count;  /* 0 when the suite is not split */
} Shard;

/* Something passes a filter if it passes every field that is set, so one that is all zero passes
 * everything. Where a field is a list, it is enough to match one element. */
typedef struct {
    char *machine;      /* a whole name */
    GStrv devices;      /* patterns, as device_id_matches() takes them */
    GStrv environments; /* whole names */
    GPtrArray *benches; /* GRegex, each searched for anywhere in a benchmark's name */
    GStrv params;       /* "NAME=VALUE"; for each NAME, a cell must have one of its VALUEs */
    GStrv metrics;      /* whole names */
    GHashTable *cells;  /* a set of Cell, which no option gives */
    bool smoke;         /* only smoke cells pass */
    Shard shard;        /* applied when a run is planned; no test below looks at it */
} Filter;

/* Frees the fields. Do not call it for a filter that only borrows the fields of another. */
void filter_clear(Filter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

/* Returns a filter for exactly these Cells in one context. It borrows the cells. */
Filter filter_for_cells(const Context *context, const GPtrArray *cells);

/* Whether no field is set, apart from the shard. */
bool filter_is_empty(const Filter *filter);

/* Whether the environment with this name passes. */
bool filter_environment(const Filter *filter, const char *name);

/* Whether the context's machine, device and environment all pass. */
bool filter_context(const Filter *filter, const Context *context);

/* Whether the benchmark's name passes. */
bool filter_benchmark(const Filter *filter, const Benchmark *benchmark);

/* Whether the cell passes `benches`, `params`, `cells` and `smoke`. The argument `smoke` says
 * whether it is a smoke cell. A cell does not pass if it lacks an axis that `params` names. */
bool filter_cell(const Filter *filter, const Cell *cell, bool smoke);

/* Whether the context, cell and metric of a result, which must belong to a run, all pass. So that
 * failures are not hidden, a result without a value passes whatever its metric, and the failure of
 * a program to list its benchmarks passes whatever its cell. */
bool filter_result(const Filter *filter, const Result *result);

/* Returns a new array that borrows the results which pass, in the same order. */
GPtrArray *filter_results(const Filter *filter, const GPtrArray *results);

/* Returns a new JSON object, for a run's provenance, with the options that narrow the run to some
 * devices or cells. The object is empty when the run covers the whole suite. */
cJSON *filter_selection(const Filter *filter);

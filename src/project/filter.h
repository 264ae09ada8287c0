/* Which contexts, cells and metrics a command is about. An empty filter passes everything.
 * Several values of one kind are alternatives. */
#pragma once

#include "model/record.h"

/* One of the parts into which a plan is dealt. With a count of 0 it is the whole. */
typedef struct {
    guint number, count; /* from 1 */
} Shard;

typedef struct {
    char *machine;
    GStrv devices;
    GStrv environments;
    GPtrArray *benches; /* GRegex, searched for in names */
    GStrv params;       /* "NAME=VALUE": a cell has, for each NAME, one of its VALUEs */
    GStrv metrics;
    bool smoke;  /* smoke cells only */
    Shard shard; /* which only plans heed */
} Filter;

void filter_clear(Filter *filter);

bool filter_is_empty(const Filter *filter);
bool filter_environment(const Filter *filter, const char *name);
bool filter_context(const Filter *filter, const Context *context);
bool filter_benchmark(const Filter *filter, const Benchmark *benchmark);
bool filter_cell(const Filter *filter, const Cell *cell, bool smoke);
bool filter_result(const Filter *filter, const Result *result);

/* The devices and cells that it narrows a run to, as an object: empty when it does not. */
cJSON *filter_selection(const Filter *filter);

/* Lends those that pass. */
GPtrArray *filter_results(const Filter *filter, const GPtrArray *results);

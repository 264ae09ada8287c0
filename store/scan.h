/* Reads results in bulk, for histories and the site.
 *
 * store_load_results() builds a Result, with its own texts, for every row, which is too slow for
 * millions of them. Here the texts that rows share are loaded once, into a Dictionary, and each row
 * is only a few numbers and two pointers into that. */
#pragma once

#include "model/benchmark.h"
#include "model/record.h"
#include "store/store.h"

/* One metric of one cell, which together with a context identifies a series. It is a row of the
 * table "measures". After a rename, several keys may belong to the same series. */
typedef struct {
    guint id;
    char *benchmark;          /* the benchmark's present name */
    char *recorded_benchmark; /* its name before any rename */
    char *params;             /* the cell's parameters, as JSON with sorted keys */
    Metric metric;
} SeriesKey;

/* The fields of a result that many results have in common. It is a row of the table "states". */
typedef struct {
    guint id;
    Benchmark *benchmark;          /* as the run declared it, but with its present name */
    Benchmark *recorded_benchmark; /* exactly as the run declared it */
    Status status;
    char *reason; /* may be NULL */
    Qualification qualification;
    bool smoke;
} ResultState;

/* Everything that the rows of results refer to. It does not change once it is loaded, so threads
 * may share it. Ids start at 1, so the first element of each array is NULL. */
typedef struct {
    GPtrArray *series_keys; /* SeriesKey, indexed by id */
    GPtrArray *states;      /* ResultState, indexed by id */
    /* For each run that has lost some benchmarks to `rm`: its id -> their recorded names, as a set
     */
    GHashTable *removals;
} Dictionary;

/* Loads the dictionary. It covers every run that is in the store by then, so list the runs first:
 * another process may add more at any time. */
Dictionary *store_dictionary(Store *store, GError **error);
void dictionary_free(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_free)

/* One result, without its samples and details. The pointers are borrowed from a Dictionary. */
typedef struct {
    const SeriesKey *series_key;
    const ResultState *state;
    Summary summary;
} ResultRow;

/* A range of the ids of series keys, which includes both ends. */
typedef struct {
    guint first, last;
} IdRange;
#define ALL_IDS ((IdRange){.first = 1, .last = G_MAXUINT})

/* Appends to `rows` a ResultRow for each result of a run whose series key is in `range`, in the
 * order of those ids, which is also that of store_load_results(). Results that `rm` has removed are
 * left out.
 *
 * To save time it reads only the value and the interval of each summary. The rest of it is zero. */
bool store_scan_values(Store *store, const Dictionary *dictionary, const Run *run, IdRange range,
                       GArray *rows, GError **error);

/* How much a run holds, including what `rm` has removed of it. */
typedef struct {
    guint results;
    bool has_details; /* some result has samples or details */
} RunSize;

bool store_run_size(Store *store, const Run *run, RunSize *size, GError **error);

/* Reads whole histories quickly: results come as numbers, which a glossary explains. */
#pragma once

#include "store/store.h"

/* One metric of one cell. */
typedef struct {
    guint id;
    char *benchmark; /* as readers see it */
    char *recorded;  /* the same before any rename */
    char *params;
    Metric metric;
} SeriesKey;

typedef struct {
    Benchmark *benchmark, *recorded; /* likewise */
    Status status;
    char *reason;
    Qualification qualification;
    bool smoke;
} ResultState;

typedef struct {
    GPtrArray *series_keys, *states; /* by id, from 1 */
    GHashTable *removals;            /* the id of a run -> the set of its benchmarks, as recorded */
} Dictionary;

/* It explains all the runs that were in the store before. */
Dictionary *store_dictionary(Store *store, GError **error);
void dictionary_free(Dictionary *dictionary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dictionary, dictionary_free)

typedef struct {
    const SeriesKey *series_key;
    const ResultState *state;
    Summary summary;
    bool has_details; /* or samples */
} ResultRow;

/* Appends a run's results whose measures are `first` to `last`, in the order of
 * store_load_results(). Unless it `is_whole`, a summary has only its value and interval. */
typedef struct {
    guint first, last;
    bool is_whole;
} IdRange;
bool store_scan(Store *store, const Dictionary *dictionary, const Run *run, IdRange range,
                GArray *rows, GError **error);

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
} Measure;

typedef struct {
    Benchmark *benchmark, *recorded; /* likewise */
    Status status;
    char *reason;
    Qualification qualification;
    bool smoke;
} State;

typedef struct {
    GPtrArray *measures, *states; /* by id, from 1 */
    GHashTable *removals;         /* the id of a run -> the set of its benchmarks, as recorded */
} Glossary;

/* It explains all the runs that were in the store before. */
Glossary *store_glossary(Store *store, GError **error);
void glossary_free(Glossary *glossary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_free)

typedef struct {
    const Measure *measure;
    const State *state;
    Summary summary;
    bool has_details; /* or samples */
} Reading;

/* Appends a run's results whose measures are `first` to `last`, in the order of
 * store_load_results(). Unless it `is_whole`, a summary has only its value and interval. */
typedef struct {
    guint first, last;
    bool is_whole;
} Sweep;
bool store_scan(Store *store, const Glossary *glossary, const Run *run, Sweep sweep,
                GArray *readings, GError **error);

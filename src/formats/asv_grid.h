/* Makes the cells and the metric of a benchmark in an asv result file. That file has the values of
 * the axes, but their names and the unit are in benchmarks.json, in the folder above. */
#pragma once

#include "formats/import_builder.h"
#include "formats/import_cache.h"

/* All the cells of one benchmark. Many result files have the same, so each grid is made once and
 * cached. */
typedef struct {
    GPtrArray *cells; /* Cell, with the last axis fastest */
    Metric metric;
    bool is_guessed; /* no benchmarks.json was there to name its axes or its unit */
    double factor;   /* from the file's unit to the metric's */
} AsvGrid;

/* Lends the grid of `entry`, a member of the "results" of the builder's file. It lasts as long as
 * the cache. `params` has a list of values for each axis. It and `version` may be NULL. Returns
 * NULL after recording a failure in the builder. */
const AsvGrid *asv_grid(ImportCache *cache, ImportBuilder *builder, const cJSON *entry,
                        const char *version, const cJSON *params);

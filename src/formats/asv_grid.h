/* What asv's result files leave to benchmarks.json: the names of axes, and units. Many files repeat
 * one grid, so each is made once. */
#pragma once

#include "formats/import_builder.h"
#include "formats/import_cache.h"

typedef struct {
    GPtrArray *cells; /* Cell, with the last axis fastest */
    Metric metric;
    bool is_guessed; /* no benchmarks.json was there to name its axes or its unit */
    double factor;   /* from the file's unit to the metric's */
} AsvGrid;

/* Lends the grid of one entry of the haul's file. `version` and `params` may be NULL. */
const AsvGrid *asv_grid(ImportCache *cache, ImportBuilder *builder, const cJSON *entry,
                        const char *version, const cJSON *params);

/* The overview's heat map of benchmarks by commits, which templates/site/js/heat_map.js draws.
 *
 * A tile has the level of a benchmark's worst series, as a factor of the first level of its
 * version. The levels follow from the steps alone, so that noise has no colour. */
#pragma once

#include "base/json.h"
#include "publish/branch_series.h"

/* Some consecutive commits of a branch's history. */
typedef struct {
    guint first, last;
} HeatColumn;

/* Returns the HeatColumns of a branch, oldest first. Those of the main branch cover its whole
 * history, and those of another its latest commits. */
GArray *heat_map_columns(const Timeline *timeline, guint branch);

/* Returns them as JSON. */
cJSON *heat_map_columns_to_json(const GArray *columns);

/* Returns a JSON array with a PackedHeatRow for each context of a benchmark's BranchSeries. */
cJSON *heat_map_rows(const GArray *columns, const GPtrArray *branch_series);

/* The rates of each cell's latest result on a branch, and the devices' peaks, from which
 * templates/site/js/view_roofline.js draws the rooflines. */
#pragma once

#include "publish/branch_series.h"
#include "publish/site_writer.h"

/* Returns a PackedRates for each of a benchmark's cells whose latest time on the branch came with
 * rates, unless the cell is retired. `branch_series` has its BranchSeries on that branch. */
cJSON *roofline_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *branch_series);

/* Puts in the index the peaks of each context, or null for one that has none. */
bool roofline_put_peaks(const SiteWriter *writer, GError **error);

/* The rows of the site's overview, which sums up each series in a line: its latest result, a
 * sparkline and its latest change point. templates/site/js/latest_results.js reads them. */
#pragma once

#include "base/json.h"
#include "history/series.h"
#include "publish/site_writer.h"

/* Returns a JSON array with a row for each primary series of a benchmark that has a current result
 * on the branch. `change_points` is parallel to the series, and has a GArray of ChangePoint for
 * each. The caller frees the array. Threads may call this at once. */
cJSON *overview_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *change_points, guint branch);

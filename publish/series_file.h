/* Writes the series of one benchmark as a data file, which templates/site/js/series.js reads. */
#pragma once

#include "history/series.h"
#include "publish/site_writer.h"

/* Returns the name of the file. `change_points` is parallel to the series, and has a GArray of
 * ChangePoint for each. Threads may call this at once. */
char *series_file_write(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                        const GPtrArray *change_points, GError **error);

/* Lends the benchmark as it was declared at the last commit that has a result of it. */
const Benchmark *series_file_declaration(const BenchmarkSeries *benchmark_series);

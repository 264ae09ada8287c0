/* Each series in a line: its latest result, its latest step and a sparkline. */
#pragma once

#include "publish/data_file.h"

/* For each branch, an array of the rows of the primary series that it has measured. `change_points`
 * has an array for each series. */
cJSON *overview_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *change_points);

/* Appends a step's fields to an array. */
void overview_put_step(cJSON *array, const ChangePoint *change_point);

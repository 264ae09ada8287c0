/* Writes the series of each benchmark, which templates/site/js/series.js reads, and the overview of
 * each branch. Reading the series takes most of the time of publishing, so one pass over them also
 * finds their change points and makes their rows of the overview. */
#pragma once

#include "publish/site_writer.h"

/* Writes the files, and names them in the index's "benchmarks" and "branches". It appends the
 * change points of all gating series to `change_points`, an array from change_point_array_new(), in
 * no particular order. */
bool series_data_write(const SiteWriter *writer, GArray *change_points, GError **error);

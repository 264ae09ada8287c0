/* The pass over all series. Reading them takes most of the time of publishing, so this one pass
 * finds their change points, and makes their files, the overview of each branch and the suite's
 * index. */
#pragma once

#include "publish/site_writer.h"

/* What the pass has learnt that other parts of the site need. */
typedef struct {
    GArray *change_points; /* from change_point_array_new(): of all gating series, in no order */
    bool is_failing;       /* a cell of the main branch is broken, or its latest build */
} SeriesFindings;

/* Writes the files, and names them in the index's "benchmarks", "branches" and "files". */
bool series_data_write(const SiteWriter *writer, SeriesFindings *findings, GError **error);

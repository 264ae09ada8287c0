/* A series as the overview of one branch sees it. overview_data, heat_map and suite_index all start
 * from this. */
#pragma once

#include "history/change_points.h"

/* Another branch than the main one is seen with only so many points from before its fork. That
 * keeps the work for each branch independent of the length of the history. */
enum { POINTS_SEEN_BEFORE_FORK = 48 };

/* It borrows the series, the points and the change points. */
typedef struct {
    const Series *series;
    guint branch;
    GPtrArray *points; /* Point, oldest first; the last is at one of the branch's own commits */
    GPtrArray *change_points; /* ChangePoint: those in the branch's history */
    SeriesEnd end;
} BranchSeries;

/* Returns a map from each Branch that has a point of a primary series of the benchmark
 * to an array of those series, as BranchSeries. `change_points` is parallel to the benchmark's
 * series, and has a GArray of ChangePoint for each. */
GHashTable *branch_series_by_branch(const History *history, const BenchmarkSeries *benchmark_series,
                                    const GPtrArray *change_points);

static inline const Point *branch_series_last(const BranchSeries *seen) {
    return seen->points->pdata[seen->points->len - 1];
}

/* What a fixed regression leaves over is within this factor, which counts as no change. */
#define NEGLIGIBLE_FACTOR 1.02

/* Returns the factor by which the series' confirmed steps have made it worse, from the start of its
 * version up to one of its points. It is below 1 if they have made it better. */
double branch_series_worsening(const BranchSeries *seen, const Point *point);

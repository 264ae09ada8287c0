#include "publish/branch_series.h"

#include <math.h>

static BranchSeries *branch_series_new(const History *history, const Series *series,
                                       const GArray *change_points, guint branch) {
    const Timeline *timeline = history->timeline;
    BranchSeries *seen = g_new(BranchSeries, 1);
    *seen = (BranchSeries){.series = series,
                           .branch = branch,
                           .points = g_ptr_array_new(),
                           .change_points = g_ptr_array_new(),
                           .end = retirement_find_end(history->retirement, series, branch)};
    guint first = points_before_fork(series->points, POINTS_SEEN_BEFORE_FORK, timeline, branch);
    EACH_POINT_ON_BRANCH(point, series->points, first, timeline, branch)
    g_ptr_array_add(seen->points, (void *)point);
    for (guint i = 0; i < change_points->len; i++) {
        ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
        if (timeline_is_on_branch(timeline, change_point->commit_index, branch))
            g_ptr_array_add(seen->change_points, change_point);
    }
    return seen;
}

static void branch_series_free(BranchSeries *seen) {
    g_ptr_array_unref(seen->points);
    g_ptr_array_unref(seen->change_points);
    g_free(seen);
}

GHashTable *branch_series_by_branch(const History *history, const BenchmarkSeries *benchmark_series,
                                    const GPtrArray *change_points) {
    GHashTable *by_branch =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < benchmark_series->series->len; i++) {
        const Series *series = benchmark_series->series->pdata[i];
        if (series->key->metric.role != ROLE_PRIMARY)
            continue;
        g_autoptr(GArray) branches = series_branches(series, history->timeline);
        for (guint k = 0; k < branches->len; k++) {
            guint branch = g_array_index(branches, guint, k);
            void *key = (void *)timeline_branch(history->timeline, branch);
            if (!g_hash_table_contains(by_branch, key))
                g_hash_table_insert(
                    by_branch, key,
                    g_ptr_array_new_with_free_func((GDestroyNotify)branch_series_free));
            g_ptr_array_add(g_hash_table_lookup(by_branch, key),
                            branch_series_new(history, series, change_points->pdata[i], branch));
        }
    }
    return by_branch;
}

/* Whether a change point is in the version of the benchmark that a later point has. */
static bool is_of_same_version(const BranchSeries *seen, const ChangePoint *change_point,
                               const Point *later) {
    const Point *first = points_find(seen->series->points, change_point->commit_index);
    return g_strcmp0(first->state->benchmark->version, later->state->benchmark->version) == 0;
}

double branch_series_worsening(const BranchSeries *seen, const Point *point) {
    /* A step from, to or through zero has no ratio. It counts as this logarithm of one, which is
     * beyond any real one, and which the page does not show as a number. */
    static const double UNBOUNDED_SIZE = 30 * G_LN10;
    double sum = 0;
    EACH(const ChangePoint, change_point, seen->change_points) {
        if (change_point->status == STEP_UNCONFIRMED ||
            change_point->commit_index > point->commit_index ||
            !is_of_same_version(seen, change_point, point))
            continue;
        double size = change_point_size(change_point);
        sum += (change_point->is_regression ? 1 : -1) * (isfinite(size) ? size : UNBOUNDED_SIZE);
    }
    return exp(sum);
}

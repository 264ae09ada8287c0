#include "history/regressions.h"

#include <math.h>

#include "base/text.h"
#include "history/change_groups.h"
#include "history/change_points.h"
#include "history/series.h"
#include "history/timeline.h"
#include "model/record.h"

/* Searching */

enum { ANY_BRANCH = -1 };

/* What the threads of one search share. */
typedef struct {
    const RegressionQuery *query;
    const Timeline *timeline;
    const ChangeDetector *detector;
    int branch; /* the index of the query's branch, or ANY_BRANCH */

    GMutex mutex; /* guards the change points and the count of series in `found` */
    Regressions *found;
} RegressionSearch;

static bool is_metric_wanted(const RegressionQuery *query, const Series *series) {
    const char *const *metrics = (const char *const *)query->filter->metrics;
    if (metrics)
        return g_strv_contains(metrics, series->key->metric.name);
    bool is_shown_smoke = query->keeps_series && series->key->metric.role == ROLE_PRIMARY;
    return query->all_metrics || is_shown_smoke || series_is_gating(series);
}

static bool is_on_wanted_branch(const RegressionSearch *search, guint commit_index) {
    return search->branch == ANY_BRANCH ||
           timeline_is_on_branch(search->timeline, commit_index, (guint)search->branch);
}

static bool is_change_point_wanted(const RegressionSearch *search,
                                   const ChangePoint *change_point) {
    return (change_point->is_regression || search->query->with_improvements) &&
           is_on_wanted_branch(search, change_point->commit_index);
}

static void kept_series_free(KeptSeries *kept) {
    cell_unref(kept->cell);
    g_array_unref(kept->points);
    g_array_unref(kept->change_points);
    g_free(kept);
}

static int order_points(gconstpointer a, gconstpointer b) {
    return order_numbers(((const Point *)a)->commit_index, ((const Point *)b)->commit_index);
}

/* Skips and failures are recorded with the time, and concern every metric of the cell. */
static GArray *copy_points(const RegressionSearch *search, const Series *series) {
    GArray *points = g_array_copy(series->points);
    const GArray *statuses = series->status_series ? series->status_series->points : NULL;
    for (guint i = 0; statuses && i < statuses->len; i++) {
        const Point *point = point_at(statuses, i);
        if (isnan(point->value) && !points_find(series->points, point->commit_index))
            g_array_append_vals(points, point, 1);
    }
    for (guint i = points->len; i-- > 0;)
        if (!is_on_wanted_branch(search, point_at(points, i)->commit_index))
            g_array_remove_index(points, i);
    g_array_sort(points, order_points);
    return points;
}

static KeptSeries *keep_series(const RegressionSearch *search, const Series *series,
                               GArray *change_points) {
    KeptSeries *kept = g_new(KeptSeries, 1);
    *kept = (KeptSeries){.cell = cell_ref(series->cell),
                         .metric = &series->key->metric,
                         .context = series->context,
                         .points = copy_points(search, series),
                         .change_points = g_array_ref(change_points)};
    return kept;
}

static int order_kept_series(gconstpointer first, gconstpointer second) {
    const KeptSeries *a = *(const KeptSeries *const *)first,
                     *b = *(const KeptSeries *const *)second;
    int order = order_numbers(a->context, b->context);
    if (order == 0)
        order = cell_order(a->cell, b->cell);
    return order != 0 ? order : metric_order(a->metric, b->metric);
}

static void search_series(RegressionSearch *search, const Series *series) {
    g_autoptr(GArray) change_points = change_detector_search(search->detector, series);
    for (guint i = change_points->len; i-- > 0;)
        if (!is_change_point_wanted(search, &g_array_index(change_points, ChangePoint, i)))
            g_array_remove_index(change_points, i);

    LOCK(&search->mutex);
    if (search->query->keeps_series)
        g_ptr_array_add(search->found->series, keep_series(search, series, change_points));
    else
        change_point_array_move(search->found->change_points, change_points);
    search->found->series_count++;
}

/* A SeriesCallback. */
static bool search_benchmark(const BenchmarkSeries *benchmark_series, void *data,
                             G_GNUC_UNUSED GError **error) {
    RegressionSearch *search = data;
    const RegressionQuery *query = search->query;
    EACH(const Series, series, benchmark_series->series)
        if (is_metric_wanted(query, series) &&
            filter_cell(query->filter, series->cell, series_is_smoke(series)))
            search_series(search, series);
    return true;
}

/* Sets `*branch` to the index of the branch with this name. */
static bool find_branch(const Timeline *timeline, const char *name, int *branch, GError **error) {
    g_autofree const char **names = g_new0(const char *, timeline->branches->len + 1);
    for (guint i = 0; i < timeline->branches->len; i++)
        names[i] = timeline_branch(timeline, i)->name;
    *branch = text_index(names, name);
    if (*branch >= 0)
        return true;
    g_autofree char *suggestion = text_suggest(names, name);
    return error_set(error, "no measured commit is on a branch \"%s\"; %s", name, suggestion);
}

/* Fills in the change points and the count of series. */
static bool search_history(Regressions *regressions, const Project *project,
                           const RegressionQuery *query, GError **error) {
    const History *history = regressions->history;
    g_autoptr(ChangeDetector) detector = change_detector_new(history, project->config);
    RegressionSearch search = {.query = query,
                               .timeline = history->timeline,
                               .detector = detector,
                               .branch = ANY_BRANCH,
                               .found = regressions};
    if (query->branch && !find_branch(history->timeline, query->branch, &search.branch, error))
        return false;

    const SeriesScan scan = {.timeline = history->timeline,
                             .dictionary = history->dictionary,
                             .pairings = history->pairings,
                             .filter = query->filter,
                             .callback = search_benchmark,
                             .data = &search};
    g_mutex_init(&search.mutex);
    bool is_done = series_for_each(project->store, &scan, error);
    g_mutex_clear(&search.mutex);
    return is_done;
}

Regressions *regressions_find(Project *project, const RegressionQuery *query, GError **error) {
    History *history = history_load(project, error);
    if (!history)
        return NULL;
    g_autoptr(Regressions) regressions = g_new(Regressions, 1);
    *regressions =
        (Regressions){.history = history,
                      .change_points = change_point_array_new(),
                      .series = g_ptr_array_new_with_free_func((GDestroyNotify)kept_series_free)};
    if (!search_history(regressions, project, query, error))
        return NULL;
    if (regressions->series_count == 0 && history->timeline->commits->len > 0) {
        error_set(error, "no series matches the options given; `bstore show REV` lists the cells "
                         "of a revision");
        return NULL;
    }
    g_ptr_array_sort(regressions->series, order_kept_series);
    regressions->groups = change_groups_gather(regressions->change_points, history->timeline);
    return g_steal_pointer(&regressions);
}

void regressions_free(Regressions *regressions) {
    g_clear_pointer(&regressions->groups, g_ptr_array_unref);
    g_ptr_array_unref(regressions->series);
    g_array_unref(regressions->change_points);
    history_free(regressions->history);
    g_free(regressions);
}

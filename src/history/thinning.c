#include "history/thinning.h"

#include "history/change_points.h"

/* A series keeps its last point of each period, and so many on each side of a step. With fewer, the
 * step could no longer be told from a spike. */
enum { PERIOD_SECONDS = 7 * 24 * 3600, POINTS_BESIDE_STEP = 8 };

/* What the threads of the scan share. */
typedef struct {
    const Timeline *timeline;
    const ChangeDetector *detector;
    int *is_needed; /* atomic flags; see flag_at() */
} Thinning;

static int *flag_at(const Thinning *thinning, guint commit_index, guint context) {
    return &thinning->is_needed[(gsize)commit_index * thinning->timeline->contexts->len + context];
}

static void keep(const Thinning *thinning, const Series *series, const Point *point) {
    g_atomic_int_set(flag_at(thinning, point->commit_index, series->context), true);
}

static gint64 period_of(const Timeline *timeline, const Point *point) {
    return timeline_commit(timeline, point->commit_index)->commit->date / PERIOD_SECONDS;
}

/* Keeps the ends of each version too, and the last value of a period that ends in a failure. */
static void keep_periodic_points(const Thinning *thinning, const Series *series,
                                 const GPtrArray *points) {
    const Point *last = NULL, *last_ok = NULL;
    EACH(const Point, point, points) {
        bool is_new_version = !last || g_strcmp0(last->state->benchmark->version,
                                                 point->state->benchmark->version) != 0;
        bool is_new_period = is_new_version || period_of(thinning->timeline, last) !=
                                                   period_of(thinning->timeline, point);
        if (is_new_period && last)
            keep(thinning, series, last);
        if (is_new_period && last_ok)
            keep(thinning, series, last_ok);
        if (is_new_version)
            keep(thinning, series, point);
        last = point;
        last_ok = point_is_ok(point) ? point : last_ok;
    }
    if (last)
        keep(thinning, series, last);
    if (last_ok)
        keep(thinning, series, last_ok);
}

static void keep_points_of_step(const Thinning *thinning, const Series *series,
                                const GPtrArray *points, const ChangePoint *change_point) {
    guint first = 0, last = 0;
    for (guint i = 0; i < points->len; i++) {
        guint commit_index = ((const Point *)points->pdata[i])->commit_index;
        first = commit_index <= change_point->likely_after ? i : first;
        last = commit_index <= change_point->likely_by ? i : last;
    }
    first -= MIN(first, POINTS_BESIDE_STEP - 1);
    for (guint i = first; i < MIN(last + POINTS_BESIDE_STEP, points->len); i++)
        keep(thinning, series, points->pdata[i]);
}

static void keep_on_branch(const Thinning *thinning, const Series *series,
                           const GArray *change_points, guint branch) {
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    guint first = points_before_fork(series->points, 1, thinning->timeline, branch);
    EACH_POINT_ON_BRANCH(point, series->points, first, thinning->timeline, branch)
    g_ptr_array_add(points, (void *)point);
    keep_periodic_points(thinning, series, points);
    for (guint i = 0; i < change_points->len; i++)
        if (g_array_index(change_points, ChangePoint, i).branch == branch)
            keep_points_of_step(thinning, series, points,
                                &g_array_index(change_points, ChangePoint, i));
}

/* A SeriesCallback. */
static bool keep_for_benchmark(const BenchmarkSeries *benchmark_series, void *data,
                               G_GNUC_UNUSED GError **error) {
    const Thinning *thinning = data;
    EACH(const Series, series, benchmark_series->series) {
        if (series->key->metric.role != ROLE_PRIMARY)
            continue;
        g_autoptr(GArray) change_points = series_is_gating(series)
                                              ? change_detector_search(thinning->detector, series)
                                              : change_point_array_new();
        g_autoptr(GArray) branches = series_branches(series, thinning->timeline);
        for (guint i = 0; i < branches->len; i++)
            keep_on_branch(thinning, series, change_points, g_array_index(branches, guint, i));
    }
    return true;
}

/* An imported run may be stamped with the time of its import, so its commit's date must do. */
static bool is_old(const Run *run, gint64 cutoff) {
    return (run->source == SOURCE_IMPORTED && !run->diff) || run->started / G_USEC_PER_SEC < cutoff;
}

static bool is_accepted_at(const History *history, const Commit *commit) {
    EACH(const Note, note, history->notes)
        if (note->action == ACTION_ACCEPT && g_str_equal(note->commit, commit->hash))
            return true;
    return false;
}

static void choose_of_commit(GPtrArray *chosen, const Thinning *thinning, guint commit_index,
                             gint64 cutoff) {
    const GArray *runs = timeline_commit(thinning->timeline, commit_index)->runs;
    /* The levels of a paired history rest on every link of it. */
    for (guint i = 0; i < runs->len; i++) {
        const TimelineRun *run = &g_array_index(runs, TimelineRun, i);
        if (run->run->partner || !is_old(run->run, cutoff))
            *flag_at(thinning, commit_index, run->context) = true;
    }
    for (guint i = 0; i < runs->len; i++) {
        const TimelineRun *run = &g_array_index(runs, TimelineRun, i);
        if (!*flag_at(thinning, commit_index, run->context))
            g_ptr_array_add(chosen, (void *)run->run);
    }
}

GPtrArray *thinning_choose(const History *history, const Project *project, gint64 cutoff,
                           GError **error) {
    const Timeline *timeline = history->timeline;
    g_autoptr(ChangeDetector) detector = change_detector_new(history, project->config);
    g_autofree int *is_needed =
        g_new0(int, (gsize)timeline->commits->len * timeline->contexts->len);
    Thinning thinning = {.timeline = timeline, .detector = detector, .is_needed = is_needed};
    const SeriesScan scan = {.timeline = timeline,
                             .dictionary = history->dictionary,
                             .pairings = history->pairings,
                             .filter = &(Filter){0},
                             .callback = keep_for_benchmark,
                             .data = &thinning};
    if (!series_for_each(project->store, &scan, error))
        return NULL;

    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < timeline->commits->len; i++) {
        const TimelineCommit *measured = timeline_commit(timeline, i);
        if (measured->commit->date < cutoff && measured->tags->len == 0 &&
            !is_accepted_at(history, measured->commit))
            choose_of_commit(chosen, &thinning, i, cutoff);
    }
    EACH(Run, run, timeline->all_runs)
        if (run->diff && !run->partner && is_old(run, cutoff))
            g_ptr_array_add(chosen, run);
    return chosen;
}

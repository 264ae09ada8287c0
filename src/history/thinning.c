#include "history/thinning.h"

#include "history/change_points.h"

/* A series keeps its last point of each period, and so many on each side of a step. If a regression
 * is not found from those, their number is multiplied until it is. */
enum { PERIOD_SECONDS = 7 * 24 * 3600, POINTS_BESIDE_STEP = 8, WIDENING = 3 };

/* A step of the whole history, and the points around it that are kept. */
typedef struct {
    char *name; /* see name_of_step() */
    bool must_stay;
    guint context, likely_after, likely_by;
    GArray *commits; /* guint: the index of the commit of each point of its series on its branch */
    guint width;
} KeptStep;

static void kept_step_free(KeptStep *step) {
    g_free(step->name);
    g_array_unref(step->commits);
    g_free(step);
}

/* What the threads of a scan share. */
typedef struct {
    const Timeline *timeline;
    const ChangeDetector *detector;
    int *is_needed; /* atomic flags; see flag_at() */
    GMutex mutex;
    GPtrArray *steps; /* KeptStep */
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

/* Returns a text that the steps of one series share if they have the same status. */
static char *name_of_step(const ChangePoint *change_point, const Timeline *timeline) {
    g_autofree char *series = change_point_series_name(change_point, timeline);
    return g_strdup_printf("%s %d %d", series, change_point->is_regression, change_point->status);
}

static void add_step(Thinning *thinning, const GPtrArray *points, const ChangePoint *change_point) {
    KeptStep *step = g_new(KeptStep, 1);
    *step = (KeptStep){.name = name_of_step(change_point, thinning->timeline),
                       .must_stay =
                           change_point->is_regression && (change_point->status == STEP_STANDING ||
                                                           change_point->status == STEP_ACCEPTED),
                       .context = change_point->context,
                       .likely_after = change_point->likely_after,
                       .likely_by = change_point->likely_by,
                       .commits = g_array_new(FALSE, FALSE, sizeof(guint)),
                       .width = POINTS_BESIDE_STEP};
    EACH(const Point, point, points)
        g_array_append_val(step->commits, point->commit_index);
    LOCK(&thinning->mutex);
    g_ptr_array_add(thinning->steps, step);
}

static void keep_points_of_step(const Thinning *thinning, const KeptStep *step) {
    const guint *commits = (const guint *)step->commits->data;
    guint first = 0, last = 0;
    for (guint i = 0; i < step->commits->len; i++) {
        first = commits[i] <= step->likely_after ? i : first;
        last = commits[i] <= step->likely_by ? i : last;
    }
    first -= MIN(first, step->width - 1);
    for (guint i = first; i < MIN(last + step->width, step->commits->len); i++)
        *flag_at(thinning, commits[i], step->context) = true;
}

static void keep_on_branch(Thinning *thinning, const Series *series, const GArray *change_points,
                           guint branch) {
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    guint first =
        points_before_fork(series->points, POINTS_SEARCHED_BEFORE_FORK, thinning->timeline, branch);
    EACH_POINT_ON_BRANCH(point, series->points, first, thinning->timeline, branch)
    g_ptr_array_add(points, (void *)point);
    keep_periodic_points(thinning, series, points);
    for (guint i = 0; i < change_points->len; i++)
        if (g_array_index(change_points, ChangePoint, i).branch == branch)
            add_step(thinning, points, &g_array_index(change_points, ChangePoint, i));
}

/* A SeriesCallback. */
static bool keep_for_benchmark(const BenchmarkSeries *benchmark_series, void *data,
                               G_GNUC_UNUSED GError **error) {
    Thinning *thinning = data;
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

/* Whether an earlier prune has decided to keep the run. Thinning a thinned history again would take
 * more from it each time. */
static bool was_kept_before(const History *history, const Run *run, const Commit *commit) {
    EACH(const Note, note, history->notes)
        if (note->action == ACTION_PRUNE && note->thinned_before > commit->date * G_USEC_PER_SEC &&
            note->made > run->started)
            return true;
    return false;
}

static void keep_whatever_the_series(const Thinning *thinning, const History *history,
                                     gint64 cutoff) {
    for (guint i = 0; i < thinning->timeline->commits->len; i++) {
        const TimelineCommit *measured = timeline_commit(thinning->timeline, i);
        bool is_kept = measured->commit->date >= cutoff || measured->tags->len > 0 ||
                       is_accepted_at(history, measured->commit);
        for (guint k = 0; k < measured->runs->len; k++) {
            const TimelineRun *run = &g_array_index(measured->runs, TimelineRun, k);
            /* The levels of a paired history rest on every link of it. */
            if (is_kept || run->run->partner || !is_old(run->run, cutoff) ||
                was_kept_before(history, run->run, measured->commit))
                *flag_at(thinning, i, run->context) = true;
        }
    }
}

static GPtrArray *list_unneeded(const Thinning *thinning) {
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < thinning->timeline->commits->len; i++) {
        const GArray *own = timeline_commit(thinning->timeline, i)->runs;
        for (guint k = 0; k < own->len; k++)
            if (!*flag_at(thinning, i, g_array_index(own, TimelineRun, k).context))
                g_ptr_array_add(runs, (void *)g_array_index(own, TimelineRun, k).run);
    }
    return runs;
}

/* Trying the history without the runs */

static void thinning_clear(Thinning *thinning) {
    g_free(thinning->is_needed);
    g_clear_pointer(&thinning->steps, g_ptr_array_unref);
    g_mutex_clear(&thinning->mutex);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Thinning, thinning_clear)

/* Fills in an all-zero Thinning with the steps and the periodic points of a history. */
static bool scan_history(Thinning *thinning, const History *history, const Project *project,
                         GError **error) {
    const Timeline *timeline = history->timeline;
    g_autoptr(ChangeDetector) detector = change_detector_new(history, project->config);
    g_mutex_init(&thinning->mutex);
    thinning->timeline = timeline;
    thinning->detector = detector;
    thinning->is_needed = g_new0(int, (gsize)timeline->commits->len * timeline->contexts->len);
    thinning->steps = g_ptr_array_new_with_free_func((GDestroyNotify)kept_step_free);
    const SeriesScan scan = {.timeline = timeline,
                             .dictionary = history->dictionary,
                             .pairings = history->pairings,
                             .filter = &(Filter){0},
                             .callback = keep_for_benchmark,
                             .data = thinning};
    bool is_done = series_for_each(project->store, &scan, error);
    thinning->detector = NULL;
    return is_done;
}

/* Whether the thinned history has the step. `indices` maps a hash to its index in the whole one. */
static bool is_still_found(const KeptStep *step, const Thinning *thinned, GHashTable *indices) {
    EACH(const KeptStep, found, thinned->steps) {
        if (!g_str_equal(found->name, step->name))
            continue;
        guint after = GPOINTER_TO_UINT(
            g_hash_table_lookup(indices, timeline_hash(thinned->timeline, found->likely_after)));
        guint by = GPOINTER_TO_UINT(
            g_hash_table_lookup(indices, timeline_hash(thinned->timeline, found->likely_by)));
        if (after < step->likely_by && step->likely_after < by)
            return true;
    }
    return false;
}

/* This is the last resort for a step that all its own points do not bring back, since what the
 * other series have in common bears on it too. */
static void keep_everything(const Thinning *thinning) {
    const Timeline *timeline = thinning->timeline;
    for (gsize i = 0; i < (gsize)timeline->commits->len * timeline->contexts->len; i++)
        thinning->is_needed[i] = true;
}

/* Keeps more points of each regression that would be lost without the `unneeded` runs, and sets
 * `*has_widened` if there was any such. */
static bool widen_lost_steps(const Thinning *thinning, Project *project, const GPtrArray *unneeded,
                             bool *has_widened, GError **error) {
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, unneeded)
        g_hash_table_add(ids, run->id);
    g_autoptr(History) history = history_load_without(project, ids, error);
    g_auto(Thinning) thinned = {0};
    if (!history || !scan_history(&thinned, history, project, error))
        return false;

    g_autoptr(GHashTable) indices = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < thinning->timeline->commits->len; i++)
        g_hash_table_insert(indices, (void *)timeline_hash(thinning->timeline, i),
                            GUINT_TO_POINTER(i));
    *has_widened = false;
    EACH(KeptStep, step, thinning->steps) {
        if (!step->must_stay || is_still_found(step, &thinned, indices))
            continue;
        *has_widened = true;
        if (step->width >= step->commits->len)
            keep_everything(thinning);
        step->width *= WIDENING;
        keep_points_of_step(thinning, step);
    }
    return true;
}

GPtrArray *thinning_choose(const History *history, Project *project, gint64 cutoff,
                           GError **error) {
    g_auto(Thinning) thinning = {0};
    if (!scan_history(&thinning, history, project, error))
        return NULL;
    keep_whatever_the_series(&thinning, history, cutoff);
    EACH(const KeptStep, step, thinning.steps)
        keep_points_of_step(&thinning, step);

    for (;;) {
        g_autoptr(GPtrArray) unneeded = list_unneeded(&thinning);
        bool has_widened = false;
        if (unneeded->len > 0 &&
            !widen_lost_steps(&thinning, project, unneeded, &has_widened, error))
            return NULL;
        if (has_widened)
            continue;
        EACH(Run, run, history->timeline->all_runs)
            if (run->diff && !run->partner && is_old(run, cutoff))
                g_ptr_array_add(unneeded, run);
        return g_steal_pointer(&unneeded);
    }
}

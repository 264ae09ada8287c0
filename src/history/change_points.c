#include "history/change_points.h"

#include "project/filter.h"
#include "store/scan.h"

#include <math.h>

/* A branch's own points are judged against this many points from before its fork. */
enum { POINTS_BEFORE_FORK = 60 };

const char *const STEP_STATUS_NAMES[] = {"standing", "unconfirmed", "accepted",
                                         "fixed",    "outdated",    NULL};

static void change_point_clear(void *change_point) {
    cell_unref(((ChangePoint *)change_point)->cell);
}

GArray *change_point_array_new(void) {
    GArray *change_points = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    g_array_set_clear_func(change_points, change_point_clear);
    return change_points;
}

void change_point_array_move(GArray *to, GArray *from) {
    gsize count = 0;
    g_autofree ChangePoint *moved = g_array_steal(from, &count);
    g_array_append_vals(to, moved, (guint)count);
}

double change_point_size(const ChangePoint *change_point) {
    double ratio = change_point->step.after / change_point->step.before;
    return ratio > 0 ? fabs(log(ratio)) : INFINITY;
}

/* The detector and its acceptances */

/* A note that accepts regressions, and has not been undone. */
typedef struct {
    const Note *note;
    guint commit_index;
} Acceptance;

struct ChangeDetector {
    const Timeline *timeline;
    const Config *config;
    GArray *acceptances; /* Acceptance, oldest first */
};

static int find_commit_index(const Timeline *timeline, const char *hash) {
    for (guint i = 0; i < timeline->commits->len; i++)
        if (g_str_equal(timeline_hash(timeline, i), hash))
            return (int)i;
    return NO_COMMIT;
}

ChangeDetector *change_detector_new(const Timeline *timeline, const GPtrArray *notes,
                                    const Config *config) {
    ChangeDetector *detector = g_new(ChangeDetector, 1);
    *detector = (ChangeDetector){.timeline = timeline,
                                 .config = config,
                                 .acceptances = g_array_new(FALSE, FALSE, sizeof(Acceptance))};
    EACH(const Note, note, notes) {
        if (note->action != ACTION_ACCEPT || note_is_undone(note, notes))
            continue;
        int commit_index = find_commit_index(timeline, note->commit);
        if (commit_index == NO_COMMIT)
            continue;
        const Acceptance acceptance = {.note = note, .commit_index = (guint)commit_index};
        g_array_append_val(detector->acceptances, acceptance);
    }
    return detector;
}

void change_detector_free(ChangeDetector *detector) {
    g_array_unref(detector->acceptances);
    g_free(detector);
}

/* A note names a context as the options do, so it is matched as a filter. */
static bool note_covers_context(const Note *note, const Context *context) {
    char *devices[] = {note->within.device, NULL};
    char *environments[] = {note->within.environment, NULL};
    const Filter filter = {.machine = note->within.machine,
                           .devices = devices[0] ? devices : NULL,
                           .environments = environments[0] ? environments : NULL};
    return filter_context(&filter, context);
}

static bool note_covers_benchmark(const Note *note, const char *benchmark) {
    return !note->benchmarks || g_strv_contains((const char *const *)note->benchmarks, benchmark);
}

/* Returns the newest note that accepts a regression, or NULL. Further results may move a faint
 * change point a little, so the note's commit need only be within its likely range. */
static const Note *find_acceptance(const ChangeDetector *detector,
                                   const ChangePoint *change_point) {
    const Context *context = timeline_context(detector->timeline, change_point->context);
    for (guint i = detector->acceptances->len; i-- > 0;) {
        const Acceptance *acceptance = &g_array_index(detector->acceptances, Acceptance, i);
        bool is_in_range = acceptance->commit_index > change_point->likely_after &&
                           acceptance->commit_index <= change_point->likely_by;
        if (is_in_range && note_covers_context(acceptance->note, context) &&
            note_covers_benchmark(acceptance->note, change_point->cell->benchmark->name))
            return acceptance->note;
    }
    return NULL;
}

/* Searching a series */

/* The search of one series, which goes through its branches, and through the versions on each. */
typedef struct {
    const ChangeDetector *detector;
    const Series *series;
    Sensitivity sensitivity;
    GArray *found; /* ChangePoint */

    /* The current branch, and the values of the current version on it. The two arrays are parallel,
     * and have room for all points of the series. A Step's positions are indices into them. */
    guint branch;
    Observation *observations;
    guint *commit_indices;
    guint count;
} SeriesSearch;

/* `reversal` is the later step that undid this one, or NULL. */
static void add_change_point(SeriesSearch *search, const Step *step, StepStatus status,
                             const Step *reversal) {
    const guint *commit_indices = search->commit_indices;
    /* A step from before the fork belongs to the main branch, whose own search reports it. */
    const Timeline *timeline = search->detector->timeline;
    if (timeline_commit(timeline, commit_indices[step->at])->branch != search->branch)
        return;

    bool is_rise = step->after > step->before;
    ChangePoint change_point = {.cell = cell_ref(search->series->cell),
                                .metric = &search->series->key->metric,
                                .context = search->series->context,
                                .branch = search->branch,
                                .commit_index = commit_indices[step->at],
                                .previous_index = commit_indices[step->at - 1],
                                .likely_after = commit_indices[step->earliest - 1],
                                .likely_by = commit_indices[step->latest],
                                .fixed_index = reversal ? commit_indices[reversal->at] : 0,
                                .step = *step,
                                .is_regression =
                                    search->sensitivity.better == BETTER_LOWER ? is_rise : !is_rise,
                                .status = status};
    if (change_point.is_regression && step_status_is_open(status))
        change_point.acceptance = find_acceptance(search->detector, &change_point);
    if (change_point.acceptance && status == STEP_STANDING)
        change_point.status = STEP_ACCEPTED;
    g_array_append_val(search->found, change_point);
}

/* Returns the first later step that brings the series back to within the threshold of its level
 * before the step at `index`, or beyond that level. Returns NULL if there is none. */
static const Step *find_reversal(const GArray *steps, guint index, double threshold) {
    const Step *step = &g_array_index(steps, Step, index);
    int direction = step->after > step->before ? 1 : -1;
    for (guint i = index + 1; i < steps->len; i++) {
        const Step *later = &g_array_index(steps, Step, i);
        if (steps_direction(step->before, later->after, threshold) != direction)
            return later;
    }
    return NULL;
}

/* Searches the values that have been collected. `is_outdated` says that another version follows. */
static void search_version(SeriesSearch *search, bool is_outdated) {
    double threshold = search->sensitivity.threshold;
    g_autoptr(GArray) steps = steps_find(search->observations, search->count, &search->sensitivity);
    guint last_level_start = 0;
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        const Step *reversal = find_reversal(steps, i, threshold);
        if (reversal)
            add_change_point(search, step, STEP_FIXED, reversal);
        else
            add_change_point(search, step, is_outdated ? STEP_OUTDATED : STEP_STANDING, NULL);
        last_level_start = step->at;
    }
    if (is_outdated)
        return;
    Step latest;
    if (steps_find_latest(search->observations, search->count, last_level_start, threshold,
                          &latest))
        add_change_point(search, &latest, STEP_UNCONFIRMED, NULL);
}

static bool is_on_branch(const SeriesSearch *search, const Point *point) {
    return timeline_is_on_branch(search->detector->timeline, point->commit_index, search->branch);
}

static Observation observation_of(const Point *point) {
    /* A 95% interval is about four standard errors wide. */
    double standard_error = (point->high - point->low) / 4;
    bool is_known = standard_error > 0 && isfinite(standard_error);
    return (Observation){.value = point->value, .error = is_known ? standard_error : 0};
}

static bool is_same_version(const Benchmark *a, const Benchmark *b) {
    return a == b || g_strcmp0(a->version, b->version) == 0;
}

/* Returns the index of the point from which to search a branch, so as to include POINTS_BEFORE_FORK
 * points of the main branch. */
static guint find_search_start(const SeriesSearch *search, guint first_own_point) {
    guint start = first_own_point;
    guint included = 0;
    while (start > 0 && included < POINTS_BEFORE_FORK) {
        start--;
        if (is_on_branch(search, series_point(search->series, start)))
            included++;
    }
    return start;
}

static void search_branch(SeriesSearch *search, guint branch, guint first_own_point) {
    const Series *series = search->series;
    search->branch = branch;
    search->count = 0;
    const Benchmark *previous = NULL;
    for (guint i = find_search_start(search, first_own_point); i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        bool has_value = point->state->status == STATUS_OK && !isnan(point->value);
        if (!has_value || !is_on_branch(search, point))
            continue;
        if (previous && !is_same_version(previous, point->state->benchmark)) {
            search_version(search, true);
            search->count = 0;
        }
        previous = point->state->benchmark;
        search->observations[search->count] = observation_of(point);
        search->commit_indices[search->count] = point->commit_index;
        search->count++;
    }
    search_version(search, false);
}

GArray *change_detector_search(const ChangeDetector *detector, const Series *series) {
    const Timeline *timeline = detector->timeline;
    g_autofree Observation *observations = g_new(Observation, series->points->len);
    g_autofree guint *commit_indices = g_new(guint, series->points->len);
    double threshold_pct = config_threshold_pct(detector->config, series->key->benchmark);
    SeriesSearch search = {
        .detector = detector,
        .series = series,
        .sensitivity = {.threshold = threshold_pct / 100, .better = series->key->metric.better},
        .found = change_point_array_new(),
        .observations = observations,
        .commit_indices = commit_indices};

    g_autofree bool *is_searched = g_new0(bool, timeline->branches->len);
    for (guint i = 0; i < series->points->len; i++) {
        guint branch = timeline_commit(timeline, series_point(series, i)->commit_index)->branch;
        if (!is_searched[branch])
            search_branch(&search, branch, i);
        is_searched[branch] = true;
    }
    return search.found;
}

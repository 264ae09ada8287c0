#include "history/change_points.h"

#include "history/common_shifts.h"
#include "history/search_starts.h"
#include "history/step_search.h"
#include "project/filter.h"
#include "store/scan.h"

#include <math.h>

const char *const STEP_STATUS_NAMES[] = {"standing", "unconfirmed", "accepted",  "retired", "fixed",
                                         "outdated", "merged",      "abandoned", NULL};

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

char *change_point_series_name(const ChangePoint *change_point, const Timeline *timeline) {
    g_autofree char *cell = cell_label(change_point->cell);
    g_autofree char *context = context_label(timeline_context(timeline, change_point->context));
    return g_strdup_printf("%s, %s, %s", cell, change_point->metric->name, context);
}

/* The detector and its acceptances */

/* A note that accepts regressions, and has not been undone. */
typedef struct {
    const Note *note;
    guint commit_index;
} Acceptance;

struct ChangeDetector {
    const Timeline *timeline;
    const GPtrArray *shifts;
    const Retirement *retirement;
    const Config *config;
    const GArray *search_starts;
    GArray *acceptances; /* Acceptance, oldest first */
};

static int find_commit_index(const Timeline *timeline, const char *hash) {
    for (guint i = 0; i < timeline->commits->len; i++)
        if (g_str_equal(timeline_hash(timeline, i), hash))
            return (int)i;
    return NO_COMMIT;
}

ChangeDetector *change_detector_new(const History *history, const Config *config) {
    const Timeline *timeline = history->timeline;
    const GPtrArray *notes = history->notes;
    ChangeDetector *detector = g_new(ChangeDetector, 1);
    *detector = (ChangeDetector){.timeline = timeline,
                                 .shifts = history->shifts,
                                 .retirement = history->retirement,
                                 .config = config,
                                 .search_starts = history->search_starts,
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

static bool note_covers_series(const Note *note, const ChangePoint *change_point,
                               const Timeline *timeline) {
    const char *benchmark = change_point->cell->benchmark->name;
    if (note->benchmarks && !g_strv_contains((const char *const *)note->benchmarks, benchmark))
        return false;
    g_autofree char *name = change_point_series_name(change_point, timeline);
    return !note->excluded || !g_strv_contains((const char *const *)note->excluded, name);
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
            note_covers_series(acceptance->note, change_point, detector->timeline))
            return acceptance->note;
    }
    return NULL;
}

/* Searching a series */

/* The search of one series, which goes through its branches, and through the versions on each. */
typedef struct {
    const ChangeDetector *detector;
    Stretch stretch;
    GArray *found; /* ChangePoint */
} SeriesSearch;

/* `reversal` is the later step that undid this one, or NULL. */
static StepStatus status_of(const Stretch *stretch, const FoundStep *found,
                            const FoundStep *reversal) {
    if (found->is_unconfirmed)
        return STEP_UNCONFIRMED;
    if (reversal)
        return STEP_FIXED;
    return stretch->is_latest ? STEP_STANDING : STEP_OUTDATED;
}

static void add_change_point(SeriesSearch *search, const FoundStep *found,
                             const FoundStep *reversal) {
    const Stretch *stretch = &search->stretch;
    /* A step from before the fork belongs to the main branch, whose own search reports it. */
    if (timeline_commit(stretch->timeline, found->commit_index)->branch != stretch->branch)
        return;

    bool is_rise = found->step.after > found->step.before;
    const SeriesEnd end =
        retirement_find_end(search->detector->retirement, stretch->series, stretch->branch);
    ChangePoint change_point = {
        .cell = cell_ref(stretch->series->cell),
        .metric = &stretch->series->key->metric,
        .context = stretch->series->context,
        .branch = stretch->branch,
        .commit_index = found->commit_index,
        .previous_index = found->previous_index,
        .likely_after = found->likely_after,
        .likely_by = found->likely_by,
        .fixed_index = reversal ? reversal->commit_index : 0,
        .last_index = end.last_index,
        .step = found->step,
        .evidence = found->evidence,
        .is_regression = stretch->sensitivity.better == BETTER_LOWER ? is_rise : !is_rise,
        .status = status_of(stretch, found, reversal)};
    if (change_point.is_regression && step_status_is_open(change_point.status))
        change_point.acceptance = find_acceptance(search->detector, &change_point);
    if (change_point.acceptance && change_point.status == STEP_STANDING)
        change_point.status = STEP_ACCEPTED;
    if (end.is_retired && change_point.status == STEP_STANDING)
        change_point.status = STEP_RETIRED;
    g_array_append_val(search->found, change_point);
}

/* Returns the first later step that brings the series back to within the threshold of its level
 * before the step at `index`, or beyond that level. Returns NULL if there is none. The levels of a
 * step that was measured in another way cannot be compared, so its ratio is used. */
static const FoundStep *find_reversal(const GArray *steps, guint index, double threshold) {
    const FoundStep *found = &g_array_index(steps, FoundStep, index);
    int direction = found->step.after > found->step.before ? 1 : -1;
    double level = found->step.after;
    for (guint i = index + 1; i < steps->len; i++) {
        const FoundStep *later = &g_array_index(steps, FoundStep, i);
        if (later->is_unconfirmed)
            continue;
        bool is_alike = later->evidence == found->evidence && later->component == found->component;
        level = is_alike ? later->step.after : level * later->step.after / later->step.before;
        if (steps_direction(found->step.before, level, threshold) != direction)
            return later;
    }
    return NULL;
}

static void search_stretch(SeriesSearch *search, bool is_latest) {
    search->stretch.is_latest = is_latest;
    g_autoptr(GArray) steps = stretch_find_steps(&search->stretch);
    for (guint i = 0; i < steps->len; i++)
        add_change_point(search, &g_array_index(steps, FoundStep, i),
                         find_reversal(steps, i, search->stretch.sensitivity.threshold));
}

static bool is_same_version(const Benchmark *a, const Benchmark *b) {
    return a == b || g_strcmp0(a->version, b->version) == 0;
}

static void search_branch(SeriesSearch *search, guint branch) {
    Stretch *stretch = &search->stretch;
    const GArray *points = stretch->series->points;
    stretch->branch = branch;
    const Benchmark *previous = NULL;
    guint first =
        points_before_fork(points, POINTS_SEARCHED_BEFORE_FORK, stretch->timeline, branch);
    guint start = search_start_for(search->detector->search_starts, search->detector->config,
                                   stretch->series->key->benchmark,
                                   timeline_branch(stretch->timeline, branch)->name);
    EACH_POINT_ON_BRANCH(point, points, first, stretch->timeline, branch) {
        if (!point_is_ok(point) || point->commit_index < start)
            continue;
        bool continues = previous && is_same_version(previous, point->state->benchmark);
        if (previous && !continues)
            search_stretch(search, false);
        if (!continues)
            stretch->first_commit = point->commit_index;
        stretch->last_commit = point->commit_index;
        previous = point->state->benchmark;
    }
    if (previous)
        search_stretch(search, true);
}

/* Whether a step of the main branch can have the same cause as one of another branch. A squash or a
 * rebase gives the main branch a later commit of its own. Or the other has merged the main branch.
 */
static bool may_share_cause(const Timeline *timeline, const ChangePoint *of_main,
                            const ChangePoint *own) {
    const TimelineCommit *commit = timeline_commit(timeline, own->commit_index);
    int index = (int)of_main->commit_index;
    return index > timeline_commit(timeline, own->previous_index)->fork &&
           (index <= commit->fork ||
            timeline_commit(timeline, of_main->commit_index)->commit->date >= commit->commit->date);
}

static bool is_repeated_on_main(const SeriesSearch *search, const ChangePoint *own) {
    for (guint i = 0; i < search->found->len; i++) {
        const ChangePoint *other = &g_array_index(search->found, ChangePoint, i);
        bool is_alike = other->is_regression == own->is_regression &&
                        steps_direction(own->step.after / own->step.before,
                                        other->step.after / other->step.before,
                                        search->stretch.sensitivity.threshold) == 0;
        if (other->branch == MAIN_BRANCH && is_alike &&
            may_share_cause(search->detector->timeline, other, own))
            return true;
    }
    return false;
}

/* Nobody can fix a step on a branch that has been merged or deleted. */
static void close_steps_of_past_branches(const SeriesSearch *search) {
    for (guint i = 0; i < search->found->len; i++) {
        ChangePoint *own = &g_array_index(search->found, ChangePoint, i);
        bool is_open = step_status_is_open(own->status) || own->status == STEP_RETIRED;
        if (own->branch == MAIN_BRANCH || !is_open)
            continue;
        const TimelineCommit *commit =
            timeline_commit(search->detector->timeline, own->commit_index);
        if (commit->is_merged || is_repeated_on_main(search, own))
            own->status = STEP_MERGED;
        else if (commit->is_abandoned)
            own->status = STEP_ABANDONED;
    }
}

GArray *change_detector_search(const ChangeDetector *detector, const Series *series) {
    const Timeline *timeline = detector->timeline;
    double threshold_pct =
        config_threshold_pct(detector->config, series->key->benchmark, &series->key->metric);
    SeriesSearch search = {.detector = detector,
                           .stretch = {.timeline = timeline,
                                       .series = series,
                                       .shifts = series_may_shift(series)
                                                     ? detector->shifts->pdata[series->context]
                                                     : NULL,
                                       .sensitivity = {.threshold = threshold_pct / 100,
                                                       .better = series->key->metric.better}},
                           .found = change_point_array_new()};

    g_autoptr(GArray) branches = series_branches(series, timeline);
    for (guint i = 0; i < branches->len; i++)
        search_branch(&search, g_array_index(branches, guint, i));
    close_steps_of_past_branches(&search);
    return search.found;
}

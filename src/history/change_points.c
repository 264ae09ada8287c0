#include "history/change_points.h"

#include <math.h>

/* A branch is judged against so much of the history before its fork. */
enum { BEFORE_FORK = 60 };

const char *const STEP_STATUS_NAMES[] = {"standing", "unconfirmed", "accepted",
                                         "fixed",    "outdated",    NULL};

typedef struct {
    const Note *note;
    guint commit_index;
} Acceptance;

static void change_point_clear(void *change_point) {
    cell_unref(((ChangePoint *)change_point)->cell);
}

GArray *change_point_array_new(void) {
    GArray *change_points = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    g_array_set_clear_func(change_points, change_point_clear);
    return change_points;
}

double change_point_size(const ChangePoint *change_point) {
    double ratio = change_point->step.after / change_point->step.before;
    return ratio > 0 ? fabs(log(ratio)) : INFINITY;
}

ChangeDetector *change_detector_new(Project *project, const Timeline *timeline, GError **error) {
    GPtrArray *notes = store_notes(project->store, error);
    if (!notes)
        return NULL;
    const ChangeDetector detector = {.timeline = timeline,
                                     .config = project->config,
                                     .notes = notes,
                                     .acceptances = g_array_new(FALSE, FALSE, sizeof(Acceptance))};
    EACH(const Note, note, notes)
        for (guint i = 0; note->action == ACTION_ACCEPT && i < timeline->commits->len; i++)
            if (g_str_equal(timeline_commit(timeline, i)->commit->hash, note->commit) &&
                !note_is_undone(note, notes))
                g_array_append_vals(detector.acceptances,
                                    &(Acceptance){.note = note, .commit_index = i}, 1);
    return g_memdup2(&detector, sizeof detector);
}

void change_detector_free(ChangeDetector *detector) {
    g_ptr_array_unref(detector->notes);
    g_array_unref(detector->acceptances);
    g_free(detector);
}

/* More results may move a faint step a little, and its acceptance goes with it. */
static const Note *find_acceptance(const ChangeDetector *detector,
                                   const ChangePoint *change_point) {
    const Context *context = detector->timeline->contexts->pdata[change_point->context];
    for (guint i = detector->acceptances->len; i-- > 0;) {
        const Acceptance *acceptance = &g_array_index(detector->acceptances, Acceptance, i);
        const Note *note = acceptance->note;
        const Context *within = &note->within;
        const Filter filter = {
            .machine = within->machine,
            .devices = within->device ? (char *[]){within->device, NULL} : NULL,
            .environments = within->environment ? (char *[]){within->environment, NULL} : NULL};
        if (acceptance->commit_index > change_point->likely_after &&
            acceptance->commit_index <= change_point->likely_by &&
            filter_context(&filter, context) &&
            (!note->benchmarks || g_strv_contains((const char *const *)note->benchmarks,
                                                  change_point->cell->benchmark->name)))
            return note;
    }
    return NULL;
}

/* The values of one version of a series, along one branch. */
typedef struct {
    const ChangeDetector *detector;
    const Series *series;
    guint branch;
    Sensitivity sensitivity;
    Observation *observations;
    guint *commit_indices;
    guint count;
} BranchHistory;

static void add_change_point(const BranchHistory *branch_history, const Step *step,
                             StepStatus status, guint fixed, GArray *change_points) {
    const guint *commit_indices = branch_history->commit_indices;
    const Series *series = branch_history->series;
    if (timeline_commit(branch_history->detector->timeline, commit_indices[step->at])->branch !=
        branch_history->branch)
        return;
    ChangePoint change_point = {.cell = cell_ref(series->cell),
                                .metric = &series->series_key->metric,
                                .context = series->context,
                                .branch = branch_history->branch,
                                .commit_index = commit_indices[step->at],
                                .previous_index = commit_indices[step->at - 1],
                                .likely_after = commit_indices[step->earliest - 1],
                                .likely_by = commit_indices[step->latest],
                                .fixed_index = commit_indices[fixed],
                                .step = *step,
                                .is_regression =
                                    (step->after > step->before) ==
                                    (branch_history->sensitivity.better == BETTER_LOWER),
                                .status = status};
    if (change_point.is_regression && status <= STEP_UNCONFIRMED &&
        (change_point.acceptance = find_acceptance(branch_history->detector, &change_point)))
        change_point.status = status == STEP_STANDING ? STEP_ACCEPTED : status;
    g_array_append_val(change_points, change_point);
}

/* The first later step that is back within the threshold of the level before this one, or NULL. */
static const Step *find_return(const BranchHistory *branch_history, const Step *step,
                               const Step *end) {
    int direction = step->after > step->before ? 1 : -1;
    for (const Step *later = step + 1; later < end; later++)
        if (steps_direction(step->before, later->after, branch_history->sensitivity.threshold) !=
            direction)
            return later;
    return NULL;
}

static void search_version(const BranchHistory *branch_history, bool is_outdated,
                           GArray *change_points) {
    g_autoptr(GArray) found = steps_find(branch_history->observations, branch_history->count,
                                         &branch_history->sensitivity);
    guint since = 0;
    for (guint i = 0; i < found->len; i++) {
        const Step *step = &g_array_index(found, Step, i),
                   *back =
                       find_return(branch_history, step, &g_array_index(found, Step, found->len));
        add_change_point(branch_history, step,
                         back          ? STEP_FIXED
                         : is_outdated ? STEP_OUTDATED
                                       : STEP_STANDING,
                         back ? back->at : 0, change_points);
        since = step->at;
    }
    Step latest;
    if (!is_outdated && steps_find_latest(branch_history->observations, branch_history->count,
                                          since, branch_history->sensitivity.threshold, &latest))
        add_change_point(branch_history, &latest, STEP_UNCONFIRMED, 0, change_points);
}

static void search_branch(BranchHistory *branch_history, guint first, GArray *change_points) {
    const Series *series = branch_history->series;
    const Benchmark *declared = NULL;
    branch_history->count = 0;
    for (guint i = first; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (point->state->status != STATUS_OK || isnan(point->value) ||
            !timeline_is_on_branch(branch_history->detector->timeline, point->commit_index,
                                   branch_history->branch))
            continue;
        const Benchmark *own = point->state->benchmark;
        if (declared && own != declared && g_strcmp0(own->version, declared->version) != 0) {
            search_version(branch_history, true, change_points);
            branch_history->count = 0;
        }
        declared = own;
        double error = (point->high - point->low) / 4; /* an interval spans about four */
        branch_history->observations[branch_history->count] =
            (Observation){.value = point->value, .error = error > 0 && isfinite(error) ? error : 0};
        branch_history->commit_indices[branch_history->count++] = point->commit_index;
    }
    search_version(branch_history, false, change_points);
}

/* The place from which a series has enough of the history before a branch's first point. */
static guint lead_in(const BranchHistory *branch_history, guint position) {
    for (guint taken = 0; position > 0 && taken < BEFORE_FORK;)
        taken += timeline_is_on_branch(
            branch_history->detector->timeline,
            series_point(branch_history->series, --position)->commit_index, branch_history->branch);
    return position;
}

void change_detector_search(const ChangeDetector *detector, const Series *series,
                            GArray *change_points) {
    const Timeline *timeline = detector->timeline;
    g_autofree Observation *observations = g_new(Observation, series->points->len);
    g_autofree guint *commit_indices = g_new(guint, series->points->len);
    g_autofree bool *is_searched = g_new0(bool, timeline->branches->len);
    const Sensitivity sensitivity = {
        .threshold = config_threshold_pct(detector->config, series->series_key->benchmark) / 100,
        .better = series->series_key->metric.better};
    for (guint i = 0; i < series->points->len; i++) {
        guint branch = timeline_commit(timeline, series_point(series, i)->commit_index)->branch;
        if (is_searched[branch])
            continue;
        is_searched[branch] = true;
        BranchHistory branch_history = {.detector = detector,
                                        .series = series,
                                        .branch = branch,
                                        .sensitivity = sensitivity,
                                        .observations = observations,
                                        .commit_indices = commit_indices};
        search_branch(&branch_history, lead_in(&branch_history, i), change_points);
    }
}

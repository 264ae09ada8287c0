#include "history/change_points.h"

#include <math.h>

/* A branch is judged against so much of the history before its fork. */
enum { BEFORE_FORK = 60 };

const char *const FATE_NAMES[] = {"standing", "unconfirmed", "accepted", "fixed", "outdated", NULL};

typedef struct {
    const Note *note;
    guint moment;
} Acceptance;

static void shift_clear(void *shift) {
    cell_unref(((Shift *)shift)->cell);
}

GArray *shift_array_new(void) {
    GArray *shifts = g_array_new(FALSE, FALSE, sizeof(Shift));
    g_array_set_clear_func(shifts, shift_clear);
    return shifts;
}

double shift_size(const Shift *shift) {
    double ratio = shift->step.after / shift->step.before;
    return ratio > 0 ? fabs(log(ratio)) : INFINITY;
}

Detective *detective_new(Project *project, const Timeline *timeline, GError **error) {
    GPtrArray *notes = store_notes(project->store, error);
    if (!notes)
        return NULL;
    const Detective detective = {timeline, project->config, notes,
                                 g_array_new(FALSE, FALSE, sizeof(Acceptance))};
    EACH(const Note, note, notes)
        for (guint i = 0; note->action == ACTION_ACCEPT && i < timeline->moments->len; i++)
            if (g_str_equal(timeline_moment(timeline, i)->commit->hash, note->commit) &&
                !note_is_undone(note, notes))
                g_array_append_vals(detective.acceptances, &(Acceptance){note, i}, 1);
    return g_memdup2(&detective, sizeof detective);
}

void detective_free(Detective *detective) {
    g_ptr_array_unref(detective->notes);
    g_array_unref(detective->acceptances);
    g_free(detective);
}

/* More results may move a faint step a little, and its acceptance goes with it. */
static const Note *find_acceptance(const Detective *detective, const Shift *shift) {
    const Context *context = detective->timeline->contexts->pdata[shift->context];
    for (guint i = detective->acceptances->len; i-- > 0;) {
        const Acceptance *acceptance = &g_array_index(detective->acceptances, Acceptance, i);
        const Note *note = acceptance->note;
        const Context *within = &note->within;
        const Filter filter = {within->machine,
                               within->device ? (char *[]){within->device, NULL} : NULL,
                               within->environment ? (char *[]){within->environment, NULL} : NULL};
        if (acceptance->moment > shift->earliest && acceptance->moment <= shift->latest &&
            filter_context(&filter, context) &&
            (!note->benchmarks ||
             g_strv_contains((const char *const *)note->benchmarks, shift->cell->benchmark->name)))
            return note;
    }
    return NULL;
}

/* The values of one version of a series, along one branch. */
typedef struct {
    const Detective *detective;
    const Series *series;
    guint branch;
    Sensitivity sensitivity;
    Observation *history;
    guint *moments;
    guint count;
} Line;

static void add_shift(const Line *line, const Step *step, Fate fate, guint fixed, GArray *shifts) {
    const guint *moments = line->moments;
    const Series *series = line->series;
    if (timeline_moment(line->detective->timeline, moments[step->at])->branch != line->branch)
        return;
    Shift shift = {cell_ref(series->cell),
                   &series->measure->metric,
                   series->context,
                   line->branch,
                   moments[step->at],
                   moments[step->at - 1],
                   moments[step->earliest - 1],
                   moments[step->latest],
                   moments[fixed],
                   *step,
                   (step->after > step->before) == (line->sensitivity.better == BETTER_LOWER),
                   fate};
    if (shift.is_regression && fate <= FATE_UNCONFIRMED &&
        (shift.acceptance = find_acceptance(line->detective, &shift)))
        shift.fate = fate == FATE_STANDING ? FATE_ACCEPTED : fate;
    g_array_append_val(shifts, shift);
}

/* The first later step that is back within the threshold of the level before this one, or NULL. */
static const Step *find_return(const Line *line, const Step *step, const Step *end) {
    int direction = step->after > step->before ? 1 : -1;
    for (const Step *later = step + 1; later < end; later++)
        if (steps_direction(step->before, later->after, line->sensitivity.threshold) != direction)
            return later;
    return NULL;
}

static void search_line(const Line *line, bool is_outdated, GArray *shifts) {
    g_autoptr(GArray) found = steps_find(line->history, line->count, &line->sensitivity);
    guint since = 0;
    for (guint i = 0; i < found->len; i++) {
        const Step *step = &g_array_index(found, Step, i),
                   *back = find_return(line, step, &g_array_index(found, Step, found->len));
        add_shift(line, step,
                  back          ? FATE_FIXED
                  : is_outdated ? FATE_OUTDATED
                                : FATE_STANDING,
                  back ? back->at : 0, shifts);
        since = step->at;
    }
    Step latest;
    if (!is_outdated &&
        steps_find_latest(line->history, line->count, since, line->sensitivity.threshold, &latest))
        add_shift(line, &latest, FATE_UNCONFIRMED, 0, shifts);
}

static void search_branch(Line *line, guint first, GArray *shifts) {
    const Series *series = line->series;
    const Benchmark *declared = NULL;
    line->count = 0;
    for (guint i = first; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (point->state->status != STATUS_OK || isnan(point->value) ||
            !timeline_is_on(line->detective->timeline, point->moment, line->branch))
            continue;
        const Benchmark *own = point->state->benchmark;
        if (declared && own != declared && g_strcmp0(own->version, declared->version) != 0) {
            search_line(line, true, shifts);
            line->count = 0;
        }
        declared = own;
        double error = (point->high - point->low) / 4; /* an interval spans about four */
        line->history[line->count] =
            (Observation){point->value, error > 0 && isfinite(error) ? error : 0};
        line->moments[line->count++] = point->moment;
    }
    search_line(line, false, shifts);
}

/* The place from which a series has enough of the history before a branch's first point. */
static guint lead_in(const Line *line, guint place) {
    for (guint taken = 0; place > 0 && taken < BEFORE_FORK;)
        taken += timeline_is_on(line->detective->timeline,
                                series_point(line->series, --place)->moment, line->branch);
    return place;
}

void detective_search(const Detective *detective, const Series *series, GArray *shifts) {
    const Timeline *timeline = detective->timeline;
    g_autofree Observation *history = g_new(Observation, series->points->len);
    g_autofree guint *moments = g_new(guint, series->points->len);
    g_autofree bool *is_searched = g_new0(bool, timeline->branches->len);
    const Sensitivity sensitivity = {
        config_threshold_pct(detective->config, series->measure->benchmark) / 100,
        series->measure->metric.better};
    for (guint i = 0; i < series->points->len; i++) {
        guint branch = timeline_moment(timeline, series_point(series, i)->moment)->branch;
        if (is_searched[branch])
            continue;
        is_searched[branch] = true;
        Line line = {detective, series, branch, sensitivity, history, moments};
        search_branch(&line, lead_in(&line, i), shifts);
    }
}

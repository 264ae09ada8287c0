#include "history/step_search.h"

#include "history/paired_steps.h"
#include "stats/descriptive.h"
#include "stats/shifted_steps.h"

#include <math.h>

/* A step is checked against up to so many more precise points on each side of
 * it, which are no further away than so many commits of the timeline. */
enum { CONTRADICTING_POINTS = 3, MAX_CONTRADICTING_DISTANCE = 10 };

/* Searching recorded values */

static guint commit_of(const GPtrArray *points, guint index) {
    return ((const Point *)points->pdata[index])->commit_index;
}

static Observation observation_of(const Point *point) {
    /* A 95% interval is about four standard errors wide. */
    double standard_error = (point->high - point->low) / 4;
    bool is_known = standard_error > 0 && isfinite(standard_error);
    return (Observation){.value = point->value, .error = is_known ? standard_error : 0};
}

static void add_step(GArray *found, const GPtrArray *points, const Step *step,
                     bool is_unconfirmed) {
    const FoundStep own = {.step = *step,
                           .evidence = ((const Point *)points->pdata[0])->evidence,
                           .is_unconfirmed = is_unconfirmed,
                           .commit_index = commit_of(points, step->at),
                           .previous_index = commit_of(points, step->at - 1),
                           .likely_after = commit_of(points, step->earliest - 1),
                           .likely_by = commit_of(points, step->latest)};
    g_array_append_val(found, own);
}

static GArray *find_steps(const Stretch *stretch, const GPtrArray *points,
                          const Observation *observations) {
    if (!stretch->shifts || ((const Point *)points->pdata[0])->evidence != EVIDENCE_PLAIN)
        return steps_find(observations, points->len, &stretch->sensitivity);
    g_autofree double *shifts = g_new(double, points->len);
    for (guint i = 0; i < points->len; i++)
        shifts[i] = stretch->shifts[commit_of(points, i)];
    return steps_find_with_shifts(observations, shifts, points->len, &stretch->sensitivity);
}

static void search_values(const Stretch *stretch, Evidence evidence, GArray *found) {
    g_autoptr(GPtrArray) points = stretch_points(stretch, evidence);
    if (points->len == 0)
        return;
    g_autofree Observation *observations = g_new(Observation, points->len);
    for (guint i = 0; i < points->len; i++)
        observations[i] = observation_of(points->pdata[i]);

    g_autoptr(GArray) steps = find_steps(stretch, points, observations);
    guint last_level_start = 0;
    for (guint i = 0; i < steps->len; i++) {
        add_step(found, points, &g_array_index(steps, Step, i), false);
        last_level_start = g_array_index(steps, Step, i).at;
    }
    Step latest;
    if (stretch->is_latest && steps_find_latest(observations, points->len, last_level_start,
                                                stretch->sensitivity.threshold, &latest))
        add_step(found, points, &latest, true);
}

/* Joining the findings */

static bool is_rise(const FoundStep *found) {
    return found->step.after > found->step.before;
}

/* Returns the median of a few points before a step or after it, or NaN if there are too few. */
static double level_beside(const GPtrArray *points, const FoundStep *found, bool is_after) {
    double values[CONTRADICTING_POINTS];
    guint count = 0;
    for (guint i = 0; i < points->len && count < CONTRADICTING_POINTS; i++) {
        const Point *point = points->pdata[is_after ? i : points->len - 1 - i];
        int distance = is_after ? (int)point->commit_index - (int)found->likely_by
                                : (int)found->likely_after - (int)point->commit_index;
        if (distance >= 0 && distance <= MAX_CONTRADICTING_DISTANCE)
            values[count++] = point->value;
    }
    return count > 0 ? stats_median(values, count) : NAN;
}

static bool values_contradict(const Stretch *stretch, Evidence evidence, const FoundStep *found) {
    if (found->evidence <= evidence)
        return false;
    g_autoptr(GPtrArray) points = stretch_points(stretch, evidence);
    double before = level_beside(points, found, false), after = level_beside(points, found, true);
    return !isnan(before) && !isnan(after) &&
           steps_direction(before, after, stretch->sensitivity.threshold) !=
               (is_rise(found) ? 1 : -1);
}

static bool is_contradicted(const Stretch *stretch, const FoundStep *found) {
    return paired_steps_contradict(stretch, found) ||
           values_contradict(stretch, EVIDENCE_UNDISTURBED, found) ||
           values_contradict(stretch, EVIDENCE_SHARED_CORE, found);
}

static bool are_same_step(const FoundStep *a, const FoundStep *b) {
    bool are_of_one_search = a->evidence == b->evidence && a->component == b->component;
    return !are_of_one_search && is_rise(a) == is_rise(b) && a->likely_after < b->likely_by &&
           b->likely_after < a->likely_by;
}

/* Of two findings of one step, the one that says more about its commit is kept. */
static int most_telling_first(gconstpointer first, gconstpointer second) {
    const FoundStep *a = first, *b = second;
    int order = order_numbers(a->is_unconfirmed, b->is_unconfirmed);
    if (order == 0)
        order = order_numbers(a->likely_by - a->likely_after, b->likely_by - b->likely_after);
    return order != 0 ? order : order_numbers(a->evidence, b->evidence);
}

static int oldest_first(gconstpointer first, gconstpointer second) {
    return order_numbers(((const FoundStep *)first)->commit_index,
                         ((const FoundStep *)second)->commit_index);
}

static bool is_among(const GArray *kept, const FoundStep *found) {
    for (guint i = 0; i < kept->len; i++)
        if (are_same_step(&g_array_index(kept, FoundStep, i), found))
            return true;
    return false;
}

GArray *stretch_find_steps(const Stretch *stretch) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(FoundStep));
    paired_steps_find(stretch, all);
    for (Evidence evidence = EVIDENCE_UNDISTURBED; evidence < EVIDENCE_COUNT; evidence++)
        search_values(stretch, evidence, all);
    g_array_sort(all, most_telling_first);

    GArray *kept = g_array_new(FALSE, FALSE, sizeof(FoundStep));
    for (guint i = 0; i < all->len; i++) {
        const FoundStep *found = &g_array_index(all, FoundStep, i);
        if (!is_among(kept, found) && !is_contradicted(stretch, found))
            g_array_append_vals(kept, found, 1);
    }
    g_array_sort(kept, oldest_first);
    return kept;
}

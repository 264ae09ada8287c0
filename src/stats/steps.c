/* Cuts are proposed freely, by ranks and by jumps. Each must then hold against its two neighbours:
 * the weakest goes, and those beside it are placed and tried again, until all hold. */
#include "stats/steps.h"

#include "stats/descriptive.h"
#include "stats/student.h"

#include <math.h>

/* A shorter level is a spike, or a burst. At an end of the history it has no way back to show. */
enum { SHORTEST_INSIDE = 3, SHORTEST_AT_END = 2 };

/* A history may start on a machine that is still being set up. A worse level there must last so
 * many values, or a tenth of all. */
enum { LONGEST_WARM_UP = 8 };

/* In standard errors of ranks, among 100 values: to propose a cut, to propose two around a window,
 * and to keep one. A longer stretch has more places to find one by chance, and a short side is more
 * often a burst. */
static const double PROPOSE_Z = 3.5, PROPOSE_WINDOW_Z = 4.6, KEEP_Z = 3.6, LENGTH_PENALTY = 0.25,
                    SHORT_SIDE_PENALTY = 6;

/* In standard deviations: the least change that ranks may show, and one that holds without them. */
static const double MIN_RANK_CHANGE = 0.8, JUMP_DEVIATIONS = 7;

/* Likewise, a gap that no value of either side falls into. It holds where a side has levels of its
 * own, which swell its deviation. */
static const double GAP_DEVIATIONS = 5;

/* Ranks cannot show any step among fewer than some 25 values. There, a cut is proposed where it
 * explains this share of their variance. */
static const double MIN_EXPLAINED_SHARE = 0.5;

/* It holds where two sides of so many values do not overlap, lie so many standard deviations apart,
 * and pass Student's test at this level. */
enum { T_TEST_MIN_COUNT = 4 };
static const double T_TEST_DEVIATIONS = 3, T_TEST_ALPHA = 0.001;

/* In standard errors, as the runs' own intervals give them: the least change. */
static const double MIN_STANDARD_ERRORS = 3;

/* The chance of a run of spikes as long as a short level, above which it is taken for one. */
static const double SPIKE_RUN_ALPHA = 0.01;

/* Neighbours move together, so the likelihood of a cut's place counts for only this much. */
static const double TEMPERING = 0.4;

/* A level is this much less sure than a mean; and a 95% interval spans so many standard errors. */
static const double TRIMMING_LOSS = 1.15, INTERVAL_ERRORS = 1.96;

int steps_direction(double before, double after, double threshold) {
    if (before > 0 && after > 0)
        return (after > before * (1 + threshold)) - (before > after * (1 + threshold));
    return (after - before > threshold * fabs(before)) -
           (before - after > threshold * fabs(before));
}

static double length_penalty(guint count) {
    return LENGTH_PENALTY * log(fmax(count / 100.0, 1));
}

/* ---- Proposing ---- */

typedef struct {
    guint first, end;
    double z_squared; /* of its standard errors from the rest */
} Window;

static void try_window(Window *best, const double *sums, guint count, guint first, guint end) {
    double sum = sums[end] - sums[first], size = end - first;
    double variance = size * (count - size) / count;
    if (sum * sum > best->z_squared * variance)
        *best = (Window){.first = first, .end = end, .z_squared = sum * sum / variance};
}

/* The part of the stretch whose ranks differ most from the rest: either end of it, or failing that
 * a window inside, as a regression that was fixed makes. */
static Window find_window(const ScaledSeries *series, guint first, guint end, double *sums) {
    guint count = end - first;
    segment_score_ranks(series, first, end);
    sums[0] = 0;
    for (guint i = 0; i < count; i++)
        sums[i + 1] = sums[i] + series->scores[first + i];
    Window best = {.z_squared = fmin(PROPOSE_Z * PROPOSE_Z, MIN_EXPLAINED_SHARE * count)};
    for (guint at = SHORTEST_AT_END; at + SHORTEST_AT_END <= count; at++)
        try_window(&best, sums, count, 0, at);
    if (best.end > 0)
        return best;
    best.z_squared = pow(PROPOSE_WINDOW_Z + length_penalty(count), 2);
    for (guint size = 6; size < count; size += size / 2)
        for (guint at = 1; at + size < count; at += size / 4)
            try_window(&best, sums, count, at, at + size);
    return best;
}

static void propose_by_ranks(const ScaledSeries *series, guint first, guint end, bool *is_candidate,
                             double *sums) {
    Window window =
        end - first >= 2 * T_TEST_MIN_COUNT ? find_window(series, first, end, sums) : (Window){0};
    if (window.end == 0)
        return;
    is_candidate[first + window.first] = is_candidate[first + window.end] = true;
    propose_by_ranks(series, first, first + window.first, is_candidate, sums);
    propose_by_ranks(series, first + window.first, first + window.end, is_candidate, sums);
    propose_by_ranks(series, first + window.end, end, is_candidate, sums);
}

/* Where two values in a row lie far above, or far below, the two before them. */
static void propose_by_jumps(const ScaledSeries *series, bool *is_candidate) {
    const double *values = series->values;
    for (guint at = SHORTEST_AT_END; at + SHORTEST_AT_END <= series->count; at++) {
        double sign = values[at] > values[at - 1] ? 1 : -1;
        double gap = MIN(sign * values[at], sign * values[at + 1]) -
                     MAX(sign * values[at - 1], sign * values[at - 2]);
        is_candidate[at] |= gap > JUMP_DEVIATIONS / 2 * series->noise;
    }
}

/* ---- Trying ---- */

/* At least 1 where the ranks of the two sides differ enough. */
static double rank_evidence(const ScaledSeries *series, guint first, guint at, guint end) {
    segment_score_ranks(series, first, end);
    double sum = 0, count = end - first;
    for (guint i = first; i < at; i++)
        sum += series->scores[i];
    double errors = fabs(sum) * sqrt(count / (at - first) / (end - at));
    return errors /
           (KEEP_Z + length_penalty(end - first) + SHORT_SIDE_PENALTY / MIN(at - first, end - at));
}

/* At least 1 where the means of the two sides differ enough. */
static double t_test_evidence(const ScaledSeries *series, guint first, guint at, guint end) {
    const Moments left = stats_moments(series->values + first, at - first);
    const Moments right = stats_moments(series->values + at, end - at);
    double before = at - first, after = end - at, df = before + after - 2;
    double variance = (left.variance * (before - 1) + right.variance * (after - 1)) / df;
    double needed = student_critical(T_TEST_ALPHA, df) * sqrt(1 / before + 1 / after);
    return fabs(right.mean - left.mean) / sqrt(variance) / fmax(needed, T_TEST_DEVIATIONS);
}

/* Whether the shorter side is more than a run of the spikes that the longer has anyway. */
static bool is_more_than_spikes(const ScaledSeries *series, guint first, guint at, guint end,
                                const SegmentStats sides[2]) {
    double middle = (sides[0].level + sides[1].level) / 2, sign = sides[1].level > middle ? 1 : -1;
    double strays[2] = {0}, weights[2] = {0};
    for (guint i = first; i < end; i++) {
        bool is_stray = (sign * (series->values[i] - middle) > 0) != (i >= at);
        strays[i >= at] += is_stray;
        weights[i >= at] += is_stray ? -1 : series->weights[i];
    }
    int shorter = sides[1].count < sides[0].count;
    /* One stray may be a revert, and makes no habit. */
    double habit =
        strays[!shorter] > 1 || sides[shorter].count < SHORTEST_INSIDE ? strays[!shorter] : 0;
    double chance = pow(habit / sides[!shorter].count, weights[shorter]);
    return weights[shorter] > SHORTEST_AT_END - 1 && chance * (end - first) < SPIKE_RUN_ALPHA;
}

static double unscaled(const ScaledSeries *series, double value) {
    return series->is_log ? exp(value) : value;
}

static bool is_short(const ScaledSeries *series, guint first, guint end) {
    return end - first < (first == 0 || end == series->count ? SHORTEST_AT_END : SHORTEST_INSIDE);
}

/* How well a cut holds: at least 1 when it does. Those below the threshold go after all that are
 * doubtful, and smallest first, so that a creep adds up to a step. */
static double strength_of(const ScaledSeries *series, guint first, guint at, guint end,
                          const Sensitivity *sensitivity) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double change = fabs(sides[1].level - sides[0].level);
    bool improves = (sides[1].level < sides[0].level) == (sensitivity->better == BETTER_LOWER);
    if (change == 0 || is_short(series, first, at) || is_short(series, at, end) ||
        (first == 0 && improves && at < MIN(series->count / 10, LONGEST_WARM_UP)))
        return -2 - 1 / (1 + change);

    double noise = fmax(series->noise, sides[sides[1].count > sides[0].count].deviation) *
                   (1 + 3.0 / (end - first));
    double strength =
        is_more_than_spikes(series, first, at, end, sides) ? change / (JUMP_DEVIATIONS * noise) : 0;
    double gap = fmax(sides[1].least - sides[0].most, sides[0].least - sides[1].most);
    if (gap > 0 && MIN(at - first, end - at) >= SHORTEST_INSIDE)
        strength =
            fmax(strength, gap / (GAP_DEVIATIONS * series->noise * (1 + 3.0 / (end - first))));
    if (strength < 1 && gap > 0 && MIN(at - first, end - at) >= T_TEST_MIN_COUNT)
        strength = fmax(strength, t_test_evidence(series, first, at, end));
    if (strength < 1)
        strength = fmax(strength, fmin(rank_evidence(series, first, at, end),
                                       change / (MIN_RANK_CHANGE * series->noise)));
    strength =
        fmin(strength, change / (MIN_STANDARD_ERRORS * hypot(sides[0].error, sides[1].error)));
    if (strength < 1)
        return strength - 1;
    bool matters = steps_direction(unscaled(series, sides[0].level),
                                   unscaled(series, sides[1].level), sensitivity->threshold) != 0;
    return matters ? 1 : change / (1 + change);
}

/* Each value votes for the nearer level, with no more force than a typical one. Gives the place by
 * which this share of the likelihood has passed: its median strays less than its peak. */
static guint locate_step(const ScaledSeries *series, guint first, guint at, guint end,
                         double share) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double change = sides[1].level - sides[0].level, middle = sides[0].level + change / 2;
    double noise = fmax(series->noise, fabs(change) / 100),
           most = fmax(fabs(change) / 2, 1.5 * noise);
    double *odds = series->scores, force = TEMPERING * (change / noise) / noise;
    double sum = 0, best = -INFINITY, total = 0;
    if (change == 0)
        return at;
    for (guint i = first; i + 1 < end; i++) {
        odds[i] = sum -=
            CLAMP(series->values[i] - middle, -most, most) * series->weights[i] * force;
        best = MAX(best, sum);
    }
    for (guint i = first; i + 1 < end; i++)
        odds[i] = total += odds[i] > best - 10 ? exp(odds[i] - best) : 0;
    for (at = first + 1; odds[at - 1] < total * share;)
        at++;
    return at;
}

/* The first is at the start of the history, and the last at its end. */
typedef struct {
    guint at;
    double strength; /* NaN until it is tried between its present neighbours */
} Candidate;

static void test_candidates(const ScaledSeries *series, GArray *array,
                            const Sensitivity *sensitivity) {
    Candidate *candidates = (Candidate *)array->data;
    for (guint i = 1; i + 1 < array->len; i++) {
        guint at = isnan(candidates[i].strength)
                       ? locate_step(series, candidates[i - 1].at, candidates[i].at,
                                     candidates[i + 1].at, 0.5)
                       : candidates[i].at;
        if (at != candidates[i].at)
            candidates[i + 1].strength = NAN;
        candidates[i].at = at;
    }
    for (guint i = 1; i + 1 < array->len; i++)
        if (isnan(candidates[i].strength) ||
            (i + 2 < array->len && isnan(candidates[i + 1].strength)))
            candidates[i].strength = strength_of(series, candidates[i - 1].at, candidates[i].at,
                                                 candidates[i + 1].at, sensitivity);
}

static void prune(const ScaledSeries *series, GArray *array, const Sensitivity *sensitivity) {
    while (array->len > 2) {
        test_candidates(series, array, sensitivity);
        Candidate *candidates = (Candidate *)array->data;
        guint weakest = 1;
        for (guint i = 2; i + 1 < array->len; i++)
            weakest = candidates[i].strength < candidates[weakest].strength ? i : weakest;
        if (candidates[weakest].strength >= 1)
            return;
        candidates[weakest - 1].strength = candidates[weakest + 1].strength = NAN;
        g_array_remove_index(array, weakest);
    }
}

/* ---- Describing ---- */

static Step describe_step(const ScaledSeries *series, guint first, guint at, guint end) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double error = 0;
    for (int side = 0; side < 2; side++) {
        double deviation = fmax(sides[side].deviation, series->noise);
        error = hypot(error,
                      fmax(TRIMMING_LOSS * deviation / sqrt(sides[side].count), sides[side].error));
    }
    double before = unscaled(series, sides[0].level), half = INTERVAL_ERRORS * error;
    double ends[2] = {unscaled(series, sides[1].level - half) / before,
                      unscaled(series, sides[1].level + half) / before};
    return (Step){.at = at,
                  .before = before,
                  .after = unscaled(series, sides[1].level),
                  .low = before != 0 ? fmin(ends[0], ends[1]) : NAN,
                  .high = before != 0 ? fmax(ends[0], ends[1]) : NAN,
                  .counts = {sides[0].count, sides[1].count},
                  .earliest = at,
                  .latest = at};
}

GArray *steps_find(const Observation *history, guint count, const Sensitivity *sensitivity) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(Step));
    if (count < 2 * SHORTEST_AT_END)
        return steps;
    g_auto(ScaledSeries) series = scaled_series_new(history, count);
    g_autofree bool *is_candidate = g_new0(bool, count + 1);
    g_autofree double *sums = g_new(double, count + 1);
    propose_by_ranks(&series, 0, count, is_candidate, sums);
    propose_by_jumps(&series, is_candidate);

    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint at = 0; at <= count; at++)
        if (is_candidate[at] || at == 0 || at == count)
            g_array_append_vals(array, &(Candidate){.at = at, .strength = NAN}, 1);
    prune(&series, array, sensitivity);
    const Candidate *candidates = (const Candidate *)array->data;
    for (guint i = 1; i + 1 < array->len; i++) {
        guint first = candidates[i - 1].at, at = candidates[i].at, end = candidates[i + 1].at;
        Step step = describe_step(&series, first, at, end);
        step.earliest = MIN(at, locate_step(&series, first, at, end, 0.1));
        step.latest = MAX(at, locate_step(&series, first, at, end, 0.9));
        g_array_append_val(steps, step);
    }
    return steps;
}

bool steps_find_latest(const Observation *history, guint count, guint first, double threshold,
                       Step *step) {
    enum { RECENT = 20 };
    if (count - first < 2)
        return false;
    first = MAX(first + RECENT, count) - RECENT;
    g_auto(ScaledSeries) series = scaled_series_new(history + first, count - first);
    guint last = series.count - 1;
    series.noise = last > 1 ? series.noise : 0; /* the one difference is the change itself */
    const SegmentStats before = segment_stats(&series, 0, last);
    double change = series.values[last] - before.level;
    for (guint i = 0; i < last; i++)
        if ((series.values[i] - before.level) / change > 0.5)
            return false;
    *step = describe_step(&series, 0, last, last + 1);
    step->at = step->earliest = step->latest = count - 1;
    double noise =
        fmax(fmax(series.noise, before.deviation), fmax(before.error, series.errors[last]));
    return fabs(change) > JUMP_DEVIATIONS * noise &&
           steps_direction(step->before, step->after, threshold) != 0;
}

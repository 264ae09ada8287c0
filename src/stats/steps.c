/* The search has three stages.
 *
 * 1. Candidates are proposed generously: by binary segmentation with a rank-sum statistic, and at
 *    every sudden jump.
 * 2. They are pruned by backward elimination. Each is tested on the two segments that reach to its
 *    neighbours. The weakest that fails is removed, and its neighbours are located and tested
 *    again, until all pass.
 * 3. Those that remain are described as steps.
 *
 * In the functions below, a candidate `at` divides the values from `first` up to `end` into two
 * sides. */
#include "stats/steps.h"

#include "stats/descriptive.h"
#include "stats/student.h"

#include <math.h>

/* The fewest values that make a level; fewer are a spike or a burst. At either end of the history,
 * where no return to the old level can be seen, two are enough. */
enum { SHORTEST_INSIDE = 3, SHORTEST_AT_END = 2 };

/* A history may start on a machine that is still being set up. A worse level at its start therefore
 * counts only if it lasts for this many values, or for a tenth of the history. */
enum { LONGEST_WARM_UP = 8 };

/* The z-scores that a rank sum must reach: to propose one candidate, to propose two around a
 * window, and to keep a candidate. */
static const double PROPOSE_Z = 3.5, PROPOSE_WINDOW_Z = 4.6, KEEP_Z = 3.9;

/* What is added to those z-scores. A segment of over 100 values has more positions at which to find
 * a step by chance, and a short side is more often a burst. A history of under 100 has fewer. */
static const double LENGTH_PENALTY = 0.25, SHORT_SIDE_PENALTY = 3, SHORT_HISTORY_BONUS = 0.4;

/* The rank test counts only for a change of at least this many standard deviations. */
static const double MIN_RANK_CHANGE = 0.8;

/* The jump test passes if the two levels are this many standard deviations apart. */
static const double JUMP_DEVIATIONS = 7;

/* The gap test passes if this many standard deviations separate all values of one side from all of
 * the other. It finds a step whose side contains further steps, which inflate its deviation. */
static const double GAP_DEVIATIONS = 5;

/* No rank sum of fewer than about 25 values reaches PROPOSE_Z. Among so few, a candidate is
 * proposed if it explains this share of the variance of the ranks. */
static const double MIN_EXPLAINED_SHARE = 0.5;

/* The t test is for short histories. It passes if both sides have this many values, do not overlap,
 * have means this many standard deviations apart, and differ significantly at this alpha. */
enum { T_TEST_MIN_COUNT = 4 };
static const double T_TEST_DEVIATIONS = 3, T_TEST_ALPHA = 0.001;

/* Whichever test passes, the change must be this many standard errors, by the runs' own errors. */
static const double MIN_STANDARD_ERRORS = 3;

/* A short side is taken for a run of spikes if the chance of such a run is at least this. */
static const double SPIKE_RUN_ALPHA = 0.01;

/* Neighbouring values are correlated, so the log-likelihood of a step's position is scaled by
 * this. */
static const double TEMPERING = 0.4;

/* The standard error of a trimmed mean is about this many times that of a mean. */
static const double TRIMMING_LOSS = 1.15;

/* A 95% interval reaches this many standard errors to each side. */
static const double INTERVAL_ERRORS = 1.96;

int steps_direction(double before, double after, double threshold) {
    bool are_positive = before > 0 && after > 0;
    double margin = threshold * fabs(before);
    bool rises = are_positive ? after > before * (1 + threshold) : after - before > margin;
    bool falls = are_positive ? before > after * (1 + threshold) : before - after > margin;
    return (int)rises - (int)falls;
}

static double length_penalty(guint count) {
    return LENGTH_PENALTY * log(fmax(count / 100.0, 1));
}

/* ---- Proposing candidates ---- */

/* A part of a segment, by indices that count from the segment's start. `end` is 0 for none. */
typedef struct {
    guint first, end;
    double z_squared; /* the squared z-score of its rank sum */
} Window;

/* Replaces `*best` if this window stands out more. `sums` are the prefix sums of the rank
 * scores. */
static void try_window(Window *best, const double *sums, guint count, guint first, guint end) {
    double sum = sums[end] - sums[first], size = end - first;
    double variance = size * (count - size) / count;
    if (sum * sum > best->z_squared * variance)
        *best = (Window){.first = first, .end = end, .z_squared = sum * sum / variance};
}

/* Returns the part of the segment whose ranks differ most from the rest, if any differs enough. It
 * tries each split in two first. Failing that, it tries windows inside the segment, which is what a
 * regression that was later fixed looks like. */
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
    if (end - first < 2 * T_TEST_MIN_COUNT)
        return;
    Window window = find_window(series, first, end, sums);
    if (window.end == 0)
        return;
    is_candidate[first + window.first] = is_candidate[first + window.end] = true;
    propose_by_ranks(series, first, first + window.first, is_candidate, sums);
    propose_by_ranks(series, first + window.first, first + window.end, is_candidate, sums);
    propose_by_ranks(series, first + window.end, end, is_candidate, sums);
}

/* Proposes each point where two values in a row lie far above, or far below, the two before
 * them. */
static void propose_by_jumps(const ScaledSeries *series, bool *is_candidate) {
    const double *values = series->values;
    for (guint at = SHORTEST_AT_END; at + SHORTEST_AT_END <= series->count; at++) {
        double sign = values[at] > values[at - 1] ? 1 : -1;
        double gap = MIN(sign * values[at], sign * values[at + 1]) -
                     MAX(sign * values[at - 1], sign * values[at - 2]);
        is_candidate[at] |= gap > JUMP_DEVIATIONS / 2 * series->noise;
    }
}

/* ---- Testing and pruning candidates ---- */

/* The Wilcoxon rank-sum test. Returns its z-score over the one that is needed, so 1 or more
 * passes. */
static double rank_evidence(const ScaledSeries *series, guint first, guint at, guint end) {
    segment_score_ranks(series, first, end);
    double sum = 0, count = end - first;
    for (guint i = first; i < at; i++)
        sum += series->scores[i];
    double errors = fabs(sum) * sqrt(count / (at - first) / (end - at));
    double needed =
        KEEP_Z + length_penalty(end - first) + SHORT_SIDE_PENALTY / MIN(at - first, end - at);
    return errors / (needed - SHORT_HISTORY_BONUS * log(fmax(100.0 / series->count, 1)));
}

/* Student's t test with a pooled variance. A result of 1 or more passes. */
static double t_test_evidence(const ScaledSeries *series, guint first, guint at, guint end) {
    const Moments left = stats_moments(series->values + first, at - first);
    const Moments right = stats_moments(series->values + at, end - at);
    double before = at - first, after = end - at, df = before + after - 2;
    double variance = (left.variance * (before - 1) + right.variance * (after - 1)) / df;
    double needed = student_critical(T_TEST_ALPHA, df) * sqrt(1 / before + 1 / after);
    return fabs(right.mean - left.mean) / sqrt(variance) / fmax(needed, T_TEST_DEVIATIONS);
}

/* Whether the shorter side is more than a chance run of the spikes that the longer side has anyway.
 * A stray is a value that lies nearer to the other side's level than to its own. */
static bool is_more_than_spikes(const ScaledSeries *series, guint first, guint at, guint end,
                                const SegmentStats sides[2]) {
    double middle = (sides[0].level + sides[1].level) / 2, sign = sides[1].level > middle ? 1 : -1;
    double strays[2] = {0};
    double support[2] = {0}; /* the weights of a side's other values, less 1 for each stray */
    for (guint i = first; i < end; i++) {
        int side = i < at ? 0 : 1;
        int nearer_side = sign * (series->values[i] - middle) > 0 ? 1 : 0;
        if (nearer_side == side) {
            support[side] += series->weights[i];
        } else {
            strays[side]++;
            support[side]--;
        }
    }
    int shorter = sides[1].count < sides[0].count ? 1 : 0, longer = 1 - shorter;
    /* A single stray may be a reverted change, and does not show that the series has spikes. */
    bool has_spikes = strays[longer] > 1 || sides[shorter].count < SHORTEST_INSIDE;
    double spike_rate = has_spikes ? strays[longer] / sides[longer].count : 0;
    double chance = pow(spike_rate, support[shorter]);
    return support[shorter] > SHORTEST_AT_END - 1 && chance * (end - first) < SPIKE_RUN_ALPHA;
}

static double unscaled(const ScaledSeries *series, double value) {
    return series->is_log ? exp(value) : value;
}

static bool is_short(const ScaledSeries *series, guint first, guint end) {
    return end - first < (first == 0 || end == series->count ? SHORTEST_AT_END : SHORTEST_INSIDE);
}

/* Whether both sides last long enough to be levels. */
static bool sides_last(const ScaledSeries *series, guint first, guint at, guint end,
                       bool improves) {
    bool is_warm_up = first == 0 && improves && at < MIN(series->count / 10, LONGEST_WARM_UP);
    return !is_warm_up && !is_short(series, first, at) && !is_short(series, at, end);
}

/* Returns half the width of the 95% interval of the difference of two levels. */
static double interval_half_width(const ScaledSeries *series, const SegmentStats sides[2],
                                  double dependence) {
    double error = 0;
    for (int side = 0; side < 2; side++) {
        double deviation = dependence * fmax(sides[side].deviation, series->noise);
        error = hypot(error,
                      fmax(TRIMMING_LOSS * deviation / sqrt(sides[side].count), sides[side].error));
    }
    return INTERVAL_ERRORS * error;
}

/* How clearly the change stands out from the noise, by the jump, gap, t and rank tests. A result of
 * 1 or more means that one of them passes. The last two are costly, and run only where needed. */
static double evidence_of(const ScaledSeries *series, guint first, guint at, guint end,
                          const SegmentStats sides[2]) {
    double change = fabs(sides[1].level - sides[0].level);
    double gap = fmax(sides[1].least - sides[0].most, sides[0].least - sides[1].most);
    guint shorter_count = MIN(sides[0].count, sides[1].count);
    const SegmentStats *longer = sides[1].count > sides[0].count ? &sides[1] : &sides[0];
    double inflation = 1 + 3.0 / (end - first); /* few values may understate the noise */
    double noise = fmax(series->noise, longer->deviation) * inflation;

    double evidence = 0;
    if (is_more_than_spikes(series, first, at, end, sides))
        evidence = change / (JUMP_DEVIATIONS * noise);
    if (gap > 0 && shorter_count >= SHORTEST_INSIDE)
        evidence = fmax(evidence, gap / (GAP_DEVIATIONS * series->noise * inflation));
    if (evidence < 1 && gap > 0 && shorter_count >= T_TEST_MIN_COUNT)
        evidence = fmax(evidence, t_test_evidence(series, first, at, end));
    if (evidence < 1)
        evidence = fmax(evidence, fmin(rank_evidence(series, first, at, end),
                                       change / (MIN_RANK_CHANGE * series->noise)));
    evidence =
        fmin(evidence, change / (MIN_STANDARD_ERRORS * hypot(sides[0].error, sides[1].error)));

    /* No step is kept whose interval holds 1. */
    if (evidence < 1)
        return evidence;
    double half_width =
        interval_half_width(series, sides, segment_dependence(series, first, at, end, sides));
    return change > half_width ? evidence : fmin(evidence, change / half_width / 2);
}

/* Returns 1 for a candidate that passes. Any other gets a lower number, which sets the order of
 * removal:
 *
 * - below -2, it has no change or a side that is too short;
 * - from -1 to 0, it does not stand out from the noise;
 * - from 0 to 1, it is real but under the threshold. These go last and smallest first, so that a
 *   slow creep can add up to one step. */
static double strength_of(const ScaledSeries *series, guint first, guint at, guint end,
                          const Sensitivity *sensitivity) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double change = fabs(sides[1].level - sides[0].level);
    bool improves = (sides[1].level < sides[0].level) == (sensitivity->better == BETTER_LOWER);
    if (change == 0 || !sides_last(series, first, at, end, improves))
        return -2 - 1 / (1 + change);

    double evidence = evidence_of(series, first, at, end, sides);
    if (evidence < 1)
        return evidence - 1;
    bool matters = steps_direction(unscaled(series, sides[0].level),
                                   unscaled(series, sides[1].level), sensitivity->threshold) != 0;
    return matters ? 1 : change / (1 + change);
}

/* Returns a quantile of the step's position, such as its median for a `share` of 0.5. The median is
 * steadier than the most likely position.
 *
 * The likelihood is that of normal noise around the two sides' levels. Each value's pull is
 * clamped, so that a spike counts no more than a typical value. */
static guint locate_step(const ScaledSeries *series, guint first, guint at, guint end,
                         double share) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double change = sides[1].level - sides[0].level, middle = sides[0].level + change / 2;
    if (change == 0)
        return at;
    double noise = fmax(series->noise, fabs(change) / 100);
    double max_pull = fmax(fabs(change) / 2, 1.5 * noise);
    double slope = TEMPERING * (change / noise) / noise;

    /* Element i is for a step between values i and i + 1. It holds the log-likelihood at first, and
     * then the cumulative likelihood. */
    double *likelihoods = series->scores;
    double sum = 0, best = -INFINITY, total = 0;
    for (guint i = first; i + 1 < end; i++) {
        sum -= CLAMP(series->values[i] - middle, -max_pull, max_pull) * series->weights[i] * slope;
        likelihoods[i] = sum;
        best = MAX(best, sum);
    }
    for (guint i = first; i + 1 < end; i++) {
        if (likelihoods[i] > best - 10) /* the rest are too small to be worth an exp() */
            total += exp(likelihoods[i] - best);
        likelihoods[i] = total;
    }
    guint position = first + 1;
    while (likelihoods[position - 1] < total * share)
        position++;
    return position;
}

/* A possible step. An array of them has two sentinels, which are never tested: its first element is
 * at the start of the history, and its last at the end. */
typedef struct {
    guint at;
    double strength; /* from strength_of(); NaN until it is tested with its present neighbours */
} Candidate;

/* Moves each untested candidate to its most plausible position. Then tests those, and the ones
 * whose neighbour may have moved. */
static void test_candidates(const ScaledSeries *series, GArray *array,
                            const Sensitivity *sensitivity) {
    Candidate *candidates = (Candidate *)array->data;
    for (guint i = 1; i + 1 < array->len; i++) {
        if (!isnan(candidates[i].strength))
            continue;
        guint at =
            locate_step(series, candidates[i - 1].at, candidates[i].at, candidates[i + 1].at, 0.5);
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
            if (candidates[i].strength < candidates[weakest].strength)
                weakest = i;
        if (candidates[weakest].strength >= 1)
            return;
        candidates[weakest - 1].strength = candidates[weakest + 1].strength = NAN;
        g_array_remove_index(array, weakest);
    }
}

/* ---- Describing steps ---- */

static Step describe_step(const ScaledSeries *series, guint first, guint at, guint end) {
    const SegmentStats sides[2] = {segment_stats(series, first, at),
                                   segment_stats(series, at, end)};
    double before = unscaled(series, sides[0].level);
    double half =
        interval_half_width(series, sides, segment_dependence(series, first, at, end, sides));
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
    if (last == 1)
        series.noise = 0; /* the only difference is the change itself */
    const SegmentStats before = segment_stats(&series, 0, last);
    double change = series.values[last] - before.level;
    /* It is nothing new if an earlier value went over half as far in the same direction. */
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

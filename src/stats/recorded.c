#include "stats/recorded.h"

#include <math.h>

/* Two one-sided tests at 5% each are the same as one interval of 90%. */
static const double EQUIVALENCE_ALPHA = 0.1;

/* The variance of a median is about this many times that of a mean. */
static const double MEDIAN_VARIANCE = 1.4;

/* Real histories have rare jumps that their other runs give no hint of. The test for a change
 * therefore takes a run's deviation to be this many times what the history shows, though that may
 * raise it no further than the lesser of a fixed figure and a share of the threshold. */
static const double TAIL_FACTOR = 3, MAX_TAIL_DEVIATION = 0.02, MAX_TAIL_SHARE = 0.4;

/* An imported result has no rounds to show that its run was disturbed. If its interval is wider
 * than is usual for the series, this share of the excess counts as a standard deviation. */
static const double EXCESS_WIDTH_SHARE = 1.0 / 3;

/* Without a history, undisturbed rounds are taken to vary by this much, with the weight of so many
 * degrees of freedom, until their own values say otherwise. */
static const double PRIOR_ROUND_DEVIATION = 0.01, PRIOR_ROUND_DF = 4;

/* And whole runs are taken to vary by this much, together with this share of the deviation of the
 * rounds: a cell that depends on its process, as through its memory, depends on the run too. */
static const double PRIOR_RUN_DEVIATION = 0.007, RUN_SHARE_OF_ROUNDS = 1.0 / 3;

/* A change that the correction for the clock rate alone produces is none, and nor is one that the
 * other level of crowding does not show. Those must have moved by this share of the threshold. */
static const double MIN_SUPPORTING_SHARE = 0.25;

typedef enum { TEST_EQUIVALENCE, TEST_CHANGE } Test;

/* A RecordedPair on the scale on which it is judged. */
typedef struct {
    const RecordedPair *pair;
    const VerdictRule *rule;
    ChangeEstimate change;
    bool has_history;
    double variances[2];        /* between the rounds */
    double robust_variances[2]; /* the part of those that can move a median */
    double rounds[2];
    RunVariance run_variances[2];
} ScaledPair;

/* Banerjee's rule: each independent part keeps its own degrees of freedom. */
static Uncertainty uncertainty_add(Uncertainty a, Uncertainty b) {
    return (Uncertainty){.error = hypot(a.error, b.error),
                         .half_width = hypot(a.half_width, b.half_width)};
}

/* Returns the variance between rounds, without the part that one bad outlier explains. A round that
 * is far worse than the others moves their mean away from their median by some skew. It adds rounds
 * * skew^2 to their variance, and does not make the median less certain. */
static double robust_variance(const Summary *summary, bool is_log, Better better) {
    Moments moments = is_log ? summary->log : summary->linear;
    double skew = moments.mean - (is_log ? log(summary->value) : summary->value);
    double worse = fmax(better == BETTER_LOWER ? skew : -skew, 0);
    return fmax(moments.variance - summary->rounds * worse * worse, 0);
}

static bool uses_history_estimate(const ScaledPair *scaled) {
    return scaled->has_history && scaled->change.is_log && scaled->pair->history.is_known;
}

/* Welch's test needs its interval to be centred on the difference of the rounds' means. On a
 * disturbed machine, a few stalls would move those, so a doubtful pair keeps to the medians. */
static double centre_of(const ScaledPair *scaled) {
    const Summary *sides = scaled->pair->sides;
    if (uses_history_estimate(scaled))
        return scaled->pair->history.change;
    if (scaled->has_history || scaled->pair->is_undisturbed || scaled->pair->doubt > 0)
        return scaled->change.estimate;
    return scaled->change.is_log ? sides[1].log.mean - sides[0].log.mean
                                 : sides[1].linear.mean - sides[0].linear.mean;
}

static ScaledPair scale_pair(const RecordedPair *pair, const VerdictRule *rule) {
    const Summary *old = &pair->sides[0], *new = &pair->sides[1];
    bool is_log =
        isfinite(old->log.mean) && isfinite(new->log.mean) && old->value > 0 && new->value > 0;
    ScaledPair scaled = {
        .pair = pair,
        .rule = rule,
        .change = {.is_log = is_log,
                   .old_value = old->value,
                   .estimate = is_log ? log(new->value / old->value) + pair->clock_correction
                                      : new->value - old->value},
        .has_history =
            MIN(pair->run_variances[0].df, pair->run_variances[1].df) >= AMPLE_HISTORY_DF,
    };
    for (int side = 0; side < 2; side++) {
        const Summary *summary = &pair->sides[side];
        scaled.variances[side] = (is_log ? summary->log : summary->linear).variance;
        scaled.robust_variances[side] = robust_variance(summary, is_log, rule->better);
        scaled.rounds[side] = summary->rounds;
        scaled.run_variances[side] =
            run_variance_on_scale(&pair->run_variances[side], is_log, old->value);
    }
    scaled.change.centre = centre_of(&scaled);
    return scaled;
}

/* ---- With little or no history ---- */

/* Welch's interval. A side with one round borrows the other's variance. */
static Uncertainty uncertainty_of_plain_rounds(const ScaledPair *scaled, double alpha) {
    const double *variances = scaled->variances, *rounds = scaled->rounds;
    if (isnan(variances[0]) && isnan(variances[1]))
        return (Uncertainty){0};
    if (isnan(variances[0]) || isnan(variances[1])) {
        int known = isnan(variances[0]) ? 1 : 0;
        return uncertainty_of(variances[known] * (1 + 1 / rounds[known]), rounds[known] - 1, alpha);
    }
    double old_variance_of_mean = variances[0] / rounds[0];
    double total = old_variance_of_mean + variances[1] / rounds[1];
    double share = old_variance_of_mean / total;

    /* The Welch-Satterthwaite equation. */
    double df = 1 / (share * share / (rounds[0] - 1) + (1 - share) * (1 - share) / (rounds[1] - 1));
    return uncertainty_of(total, df, alpha);
}

/* The variance between undisturbed rounds, pooled from both sides and a prior one. */
typedef struct {
    double variance, df;
    double of_ratio; /* what that gives the difference of the two medians */
} PooledVariance;

static PooledVariance pool_variances(const double variances[2], const double rounds[2]) {
    double df = PRIOR_ROUND_DF, squares = PRIOR_ROUND_DF * pow(PRIOR_ROUND_DEVIATION, 2);
    for (int side = 0; side < 2; side++) {
        df += rounds[side] - 1;
        squares += (rounds[side] - 1) * variances[side];
    }
    return (PooledVariance){.variance = squares / df,
                            .df = df,
                            .of_ratio =
                                MEDIAN_VARIANCE * squares / df * (1 / rounds[0] + 1 / rounds[1])};
}

double undisturbed_ratio_variance(const Summary *old, const Summary *new) {
    const double variances[] = {fmax(old->log.variance, 0), fmax(new->log.variance, 0)};
    return pool_variances(variances, (const double[]){old->rounds, new->rounds}).of_ratio;
}

/* A moderated t interval of the two medians. */
static Uncertainty uncertainty_of_undisturbed_rounds(const ScaledPair *scaled, double alpha) {
    const PooledVariance pooled = pool_variances(scaled->robust_variances, scaled->rounds);
    double of_one_run = pow(PRIOR_RUN_DEVIATION, 2) + pow(RUN_SHARE_OF_ROUNDS, 2) * pooled.variance;
    return uncertainty_of(pooled.of_ratio + 2 * of_one_run, pooled.df, alpha);
}

/* The few earlier runs only add the part of the variance that rounds cannot show. They are given 4
 * degrees of freedom. Their true t quantile is so large that recording a second run would widen the
 * interval, and undo the verdict that one run gave. */
static Uncertainty uncertainty_from_rounds(const ScaledPair *scaled, double alpha) {
    Uncertainty uncertainty = scaled->pair->is_undisturbed && scaled->change.is_log
                                  ? uncertainty_of_undisturbed_rounds(scaled, alpha)
                                  : uncertainty_of_plain_rounds(scaled, alpha);
    for (int side = 0; side < 2; side++) {
        const RunVariance *run_variance = &scaled->run_variances[side];
        uncertainty = uncertainty_add(
            uncertainty, uncertainty_of(run_variance_expected(run_variance, INFINITY),
                                        MAX(run_variance->df, AMPLE_HISTORY_DF - 1), alpha));
    }
    return uncertainty;
}

/* ---- With a history ---- */

static double allow_for_tails(const ScaledPair *scaled, double variance) {
    double scale = scaled->change.is_log ? 1 : fabs(scaled->change.old_value);
    double most = scale * fmin(MAX_TAIL_DEVIATION, MAX_TAIL_SHARE * scaled->rule->threshold);
    return fmax(variance, fmin(TAIL_FACTOR * TAIL_FACTOR * variance, most * most));
}

static double variance_of_excess_width(const ScaledPair *scaled, int side) {
    const Summary *summary = &scaled->pair->sides[side];
    double usual = scaled->run_variances[side].interval_width;
    if (!summary->lacks_samples || !scaled->change.is_log || usual == 0)
        return 0;
    return pow(EXCESS_WIDTH_SHARE * fmax(summary_interval_width(summary) - usual, 0), 2);
}

/* A side varies as much as earlier runs did, or as its own rounds say if that is more. An old side
 * whose level rests on several runs varies less. */
static double variance_from_history(const ScaledPair *scaled, int side, Test test) {
    guint runs = side == 0 && uses_history_estimate(scaled) ? scaled->pair->history.old_runs : 1;
    double variance = run_variance_expected(&scaled->run_variances[side], scaled->rounds[side]);
    if (runs == 1)
        variance = fmax(variance, scaled->robust_variances[side] / scaled->rounds[side]);
    if (test == TEST_CHANGE)
        variance = allow_for_tails(scaled, variance);
    if (runs > 1)
        return variance * MEDIAN_VARIANCE / runs;
    return variance + (test == TEST_CHANGE ? variance_of_excess_width(scaled, side) : 0);
}

static Uncertainty uncertainty_from_history(const ScaledPair *scaled, Test test, double alpha) {
    return uncertainty_add(
        uncertainty_of(variance_from_history(scaled, 0, test), scaled->run_variances[0].df, alpha),
        uncertainty_of(variance_from_history(scaled, 1, test), scaled->run_variances[1].df, alpha));
}

/* ---- The verdict ---- */

static Judgement run_test(const ScaledPair *scaled, Test test, double alpha) {
    enum { DOUBT_DF = 30 };
    Uncertainty uncertainty = scaled->has_history ? uncertainty_from_history(scaled, test, alpha)
                                                  : uncertainty_from_rounds(scaled, alpha);
    double doubt = scaled->change.is_log ? scaled->pair->doubt : 0;
    uncertainty = uncertainty_add(uncertainty, uncertainty_of(doubt * doubt, DOUBT_DF, alpha));
    return verdict_judge_interval(&scaled->change, uncertainty, scaled->rule);
}

/* The controls miss some disturbances, which may have slowed most of a few rounds alike. Returns by
 * how much that may have made the change larger: the distance of the slower side from its best
 * rounds. */
static double possible_slowing(const ScaledPair *scaled) {
    enum { FEW_ROUNDS = 4 };
    const Summary *slower = &scaled->pair->sides[scaled->change.estimate > 0 ? 1 : 0];
    bool has_few = scaled->pair->is_undisturbed && slower->rounds <= FEW_ROUNDS;
    return has_few && slower->low > 0 ? log(slower->value / slower->low) : 0;
}

/* Whether each other way of looking at the change bears it out. */
static bool is_borne_out(const ScaledPair *scaled) {
    const ChangeEstimate *change = &scaled->change;
    double threshold = change_threshold(change, scaled->rule), sign = copysign(1, change->estimate);
    double uncorrected = change->estimate - scaled->pair->clock_correction;
    if (sign * change->estimate - possible_slowing(scaled) <= threshold)
        return false;
    if (uses_history_estimate(scaled) && sign * change->centre <= threshold)
        return false;
    if (scaled->pair->has_second_estimate &&
        sign * scaled->pair->second_estimate <= MIN_SUPPORTING_SHARE * threshold)
        return false;
    return sign * uncorrected > MIN_SUPPORTING_SHARE * threshold;
}

/* The interval that is shown is that of the test which could decide the verdict. */
static Judgement run_tests(const ScaledPair *scaled, guint discoveries) {
    const Judgement equivalence = run_test(scaled, TEST_EQUIVALENCE, EQUIVALENCE_ALPHA);
    double share = fmin((double)discoveries / MAX(scaled->rule->comparison_count, 1), 1);
    const Judgement change = run_test(scaled, TEST_CHANGE, VERDICT_ALPHA * share);

    Judgement judgement = change.past_threshold ? change : equivalence;
    judgement.error = equivalence.error;
    judgement.detectable = change.detectable;
    if (verdict_is_change(judgement.verdict) && !is_borne_out(scaled))
        judgement.verdict = VERDICT_INCONCLUSIVE;
    return judgement;
}

static Judgement judge_single_values(ScaledPair *scaled) {
    scaled->change.centre = scaled->change.estimate;
    Judgement judgement = verdict_judge_interval(&scaled->change, (Uncertainty){0}, scaled->rule);
    judgement.low = judgement.high = judgement.error = judgement.detectable = NAN;
    judgement.single_values = true;
    return judgement;
}

Judgement recorded_judge(const RecordedPair *pair, const VerdictRule *rule, guint discoveries) {
    ScaledPair scaled = scale_pair(pair, rule);
    bool has_rounds = !isnan(scaled.variances[0]) || !isnan(scaled.variances[1]);
    bool has_runs = pair->run_variances[0].df > 0 || pair->run_variances[1].df > 0;
    Judgement judgement = has_rounds || has_runs || pair->doubt > 0
                              ? run_tests(&scaled, discoveries)
                              : judge_single_values(&scaled);

    /* Divide the values themselves, since the way through logarithms may change the last digit. */
    if (pair->sides[0].value != 0)
        judgement.ratio = pair->sides[1].value / pair->sides[0].value * exp(pair->clock_correction);
    if (!isnan(judgement.low)) {
        judgement.low = fmin(judgement.low, judgement.ratio);
        judgement.high = fmax(judgement.high, judgement.ratio);
    }
    return judgement;
}

/* It starts from the most discoveries that there could be, and takes back those that do not hold
 * at that count's level, until all do. That is where the usual sorting of p-values ends too. */
void recorded_judge_together(const RecordedTest *tests, guint count, guint known_changes) {
    guint assumed = count + known_changes;
    for (bool is_first = true;; is_first = false) {
        guint found = known_changes;
        for (const RecordedTest *test = tests; test < tests + count; test++) {
            if (is_first || test->judgement->past_threshold)
                *test->judgement = recorded_judge(test->pair, &test->rule, MAX(assumed, 1));
            found += verdict_is_change(test->judgement->verdict);
        }
        if (found >= assumed)
            return;
        assumed = found;
    }
}

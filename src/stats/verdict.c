#include "stats/verdict.h"

#include "stats/student.h"

#include <math.h>

/* The one-sided 95% quantile of the normal distribution, for a power of 95%. */
static const double POWER_Z = 1.645;

/* The sums of a pairing's samples can overrule "unchanged" from this many standard errors. */
static const double SUM_OVERRIDE_Z = 3;

const char *const VERDICT_NAMES[] = {
    "broken",  "regressed", "inconclusive", "incomparable", "improved", "fixed",
    "skipped", "removed",   "added",        "unchanged",    NULL};

bool verdict_is_change(Verdict verdict) {
    return verdict == VERDICT_REGRESSED || verdict == VERDICT_IMPROVED;
}

Judgement judgement_of(Verdict verdict) {
    return (Judgement){
        .verdict = verdict, .ratio = NAN, .low = NAN, .high = NAN, .error = NAN, .detectable = NAN};
}

Uncertainty uncertainty_of(double variance, double df, double alpha) {
    if (variance == 0)
        return (Uncertainty){0};
    return (Uncertainty){.error = sqrt(variance),
                         .half_width = student_critical(alpha, df) * sqrt(variance)};
}

double change_threshold(const ChangeEstimate *change, const VerdictRule *rule) {
    return change->is_log ? log1p(rule->threshold) : rule->threshold * fabs(change->old_value);
}

static Verdict decide(const ChangeEstimate *change, double low, double high,
                      const VerdictRule *rule) {
    double threshold = change_threshold(change, rule);
    if (low > 0 && change->estimate > threshold)
        return rule->better == BETTER_LOWER ? VERDICT_REGRESSED : VERDICT_IMPROVED;
    if (high < 0 && change->estimate < -threshold)
        return rule->better == BETTER_LOWER ? VERDICT_IMPROVED : VERDICT_REGRESSED;
    return low >= -threshold && high <= threshold ? VERDICT_UNCHANGED : VERDICT_INCONCLUSIVE;
}

static double as_ratio(const ChangeEstimate *change, double difference) {
    if (change->is_log)
        return exp(difference);
    if (change->old_value == 0)
        return difference == 0 ? 1 : NAN;
    return 1 + difference / change->old_value;
}

static Judgement judge_estimate(const ChangeEstimate *change, Verdict verdict,
                                const VerdictRule *rule) {
    Judgement judgement = judgement_of(verdict);
    judgement.ratio = as_ratio(change, change->estimate);
    judgement.past_threshold = fabs(change->estimate) > change_threshold(change, rule);
    return judgement;
}

Judgement verdict_judge_interval(const ChangeEstimate *change, Uncertainty uncertainty,
                                 const VerdictRule *rule) {
    double low = fmin(change->centre - uncertainty.half_width, change->estimate);
    double high = fmax(change->centre + uncertainty.half_width, change->estimate);
    Judgement judgement = judge_estimate(change, decide(change, low, high, rule), rule);
    judgement.error = change->is_log ? uncertainty.error : NAN;
    judgement.detectable =
        fabs(as_ratio(change, uncertainty.half_width + POWER_Z * uncertainty.error) - 1);

    double ends[2] = {as_ratio(change, low), as_ratio(change, high)};
    if (isfinite(ends[0]) && isfinite(ends[1])) {
        judgement.low = fmin(ends[0], ends[1]);
        judgement.high = fmax(ends[0], ends[1]);
    }
    return judgement;
}

static Judgement judge_moments(const Pairs *pairs, Moments moments, const VerdictRule *rule) {
    const ChangeEstimate change = {.is_log = pairs->is_log,
                                   .old_value = pairs->old_value,
                                   .estimate = moments.mean,
                                   .centre = moments.mean};
    if (pairs->kept < 2)
        return judge_estimate(&change, VERDICT_INCONCLUSIVE, rule);
    double alpha = VERDICT_ALPHA / MAX(rule->comparison_count, 1) * pairs_look_share(pairs->count);
    return verdict_judge_interval(
        &change, uncertainty_of(moments.variance / pairs->kept, pairs->kept - 1, alpha), rule);
}

/* A median ignores a cost that only some samples pay, just as it ignores noise. So where the
 * medians say "unchanged" and the sums of the samples clearly disagree, the sums are judged
 * instead. */
Judgement verdict_judge_pairs(const Pairs *pairs, const VerdictRule *rule) {
    Judgement of_medians = judge_moments(pairs, pairs->moments, rule);
    Judgement of_sums = judge_moments(pairs, pairs->of_sums, rule);
    of_sums.is_of_sums = true;
    bool sums_disagree =
        of_sums.past_threshold &&
        fabs(pairs->of_sums.mean) > SUM_OVERRIDE_Z * sqrt(pairs->of_sums.variance / pairs->kept);
    return of_medians.verdict == VERDICT_UNCHANGED && sums_disagree ? of_sums : of_medians;
}

#include "stats/verdict.h"

#include "stats/student.h"

#include <math.h>

enum { MAX_ROUNDS_ADVISED = 500 };

/* From this many degrees of freedom, earlier runs give a better estimate of a value's error than
 * its own rounds do. A history with fewer is given 4. Its true t quantile is so large that
 * recording a second run would widen the interval, and undo the verdict that one run gave. */
enum { ENOUGH_HISTORY_DF = 5 };

/* The one-sided 95% quantile of the normal distribution, for a power of 95%. */
static const double POWER_Z = 1.645;

/* The sums of a pairing's samples can overrule "unchanged" from this many standard errors. */
static const double SUM_OVERRIDE_Z = 3;

const char *const VERDICT_NAMES[] = {
    "broken",  "regressed", "inconclusive", "incomparable", "improved", "fixed",
    "skipped", "removed",   "added",        "unchanged",    NULL};

/* A change on the scale on which it is judged: that of logarithms, or of plain values where some
 * are not positive. */
typedef struct {
    bool is_log;
    double old_value;    /* the old value */
    double lower, upper; /* the threshold, on both sides of zero */
    double estimate;
    double centre; /* of the interval */
    /* The rest is only for results that were recorded separately. Each array has the old side and
     * the new. */
    double variances[2]; /* between the rounds */
    double rounds[2];
    double robust_variances[2];   /* the part of those that can move a median */
    RunVariance run_variances[2]; /* on this scale */
} ChangeEstimate;

/* How far an estimate may be off. */
typedef struct {
    double error; /* its standard error */
    double half_width;
} Uncertainty;

static Uncertainty uncertainty_of(double variance, double df, double alpha) {
    if (variance == 0)
        return (Uncertainty){0};
    return (Uncertainty){.error = sqrt(variance),
                         .half_width = student_critical(alpha, df) * sqrt(variance)};
}

/* Banerjee's rule: each independent part keeps its own degrees of freedom. */
static Uncertainty uncertainty_add(Uncertainty a, Uncertainty b) {
    return (Uncertainty){.error = hypot(a.error, b.error),
                         .half_width = hypot(a.half_width, b.half_width)};
}

static ChangeEstimate change_from(double old_value, bool is_log, double threshold) {
    double upper = is_log ? log1p(threshold) : threshold * fabs(old_value);
    return (ChangeEstimate){
        .is_log = is_log, .old_value = old_value, .lower = -upper, .upper = upper};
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

static bool has_history(const ChangeEstimate *change) {
    return MIN(change->run_variances[0].df, change->run_variances[1].df) >= ENOUGH_HISTORY_DF;
}

static ChangeEstimate change_between(const Summary *old, const Summary *new,
                                     const VerdictRule *rule) {
    bool is_log =
        isfinite(old->log.mean) && isfinite(new->log.mean) && old->value > 0 && new->value > 0;
    ChangeEstimate change = change_from(old->value, is_log, rule->threshold);
    change.estimate = is_log ? log(new->value / old->value) : new->value - old->value;
    for (int side = 0; side < 2; side++) {
        const Summary *summary = side ? new : old;
        change.variances[side] = (is_log ? summary->log : summary->linear).variance;
        change.rounds[side] = summary->rounds;
        change.robust_variances[side] = robust_variance(summary, is_log, rule->better);
        change.run_variances[side] =
            run_variance_on_scale(&rule->run_variances[side], is_log, old->value);
    }
    /* With a history, the interval is centred on the difference of the medians. Without one, it is
     * centred on that of the rounds' means, as Welch's test requires. */
    if (has_history(&change))
        change.centre = change.estimate;
    else if (is_log)
        change.centre = new->log.mean - old->log.mean;
    else
        change.centre = new->linear.mean - old->linear.mean;
    return change;
}

/* Welch's interval. A side with one round borrows the other's variance. */
static Uncertainty uncertainty_of_rounds(const ChangeEstimate *change, double alpha) {
    const double *variances = change->variances, *rounds = change->rounds;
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

/* With enough history, each side varies as much as earlier runs did, or as its own rounds say if
 * that is more. With less, the history only adds to Welch's interval the part that rounds cannot
 * show. */
static Uncertainty uncertainty_of_change(const ChangeEstimate *change, double alpha) {
    Uncertainty uncertainty =
        has_history(change) ? (Uncertainty){0} : uncertainty_of_rounds(change, alpha);
    for (int side = 0; side < 2; side++) {
        const RunVariance *run_variance = &change->run_variances[side];
        double rounds = change->rounds[side];
        double variance = has_history(change) ? fmax(run_variance_expected(run_variance, rounds),
                                                     change->robust_variances[side] / rounds)
                                              : run_variance_expected(run_variance, INFINITY);
        uncertainty = uncertainty_add(
            uncertainty,
            uncertainty_of(variance, MAX(run_variance->df, ENOUGH_HISTORY_DF - 1), alpha));
    }
    return uncertainty;
}

static Verdict decide(const ChangeEstimate *change, double low, double high, Better better) {
    if (low > 0 && change->estimate > change->upper)
        return better == BETTER_LOWER ? VERDICT_REGRESSED : VERDICT_IMPROVED;
    if (high < 0 && change->estimate < change->lower)
        return better == BETTER_LOWER ? VERDICT_IMPROVED : VERDICT_REGRESSED;
    return low >= change->lower && high <= change->upper ? VERDICT_UNCHANGED : VERDICT_INCONCLUSIVE;
}

/* Returns how many rounds on each side would give a verdict, if they showed the same change and the
 * same variance. Returns 0 if that is over MAX_ROUNDS_ADVISED. */
static guint rounds_to_decide(ChangeEstimate change, double alpha) {
    double known = fmax(change.variances[0], change.variances[1]);
    for (int side = 0; side < 2; side++)
        if (isnan(change.variances[side]))
            change.variances[side] = known;

    /* The advice is a multiple of 5 above the present rounds, and is tried in steps of about 20%.
     */
    guint rounds = ((guint)fmin(change.rounds[0], change.rounds[1]) / 5 + 1) * 5;
    for (; rounds <= MAX_ROUNDS_ADVISED; rounds += 5 * (1 + rounds / 25)) {
        change.rounds[0] = change.rounds[1] = rounds;
        double half_width = uncertainty_of_change(&change, alpha).half_width;
        if (decide(&change, change.estimate - half_width, change.estimate + half_width,
                   BETTER_LOWER) != VERDICT_INCONCLUSIVE)
            return rounds;
    }
    return 0;
}

static double as_ratio(const ChangeEstimate *change, double difference) {
    if (change->is_log)
        return exp(difference);
    if (change->old_value == 0)
        return difference == 0 ? 1 : NAN;
    return 1 + difference / change->old_value;
}

Judgement judgement_of(Verdict verdict) {
    return (Judgement){
        .verdict = verdict, .ratio = NAN, .low = NAN, .high = NAN, .detectable = NAN};
}

static Judgement judge_estimate(const ChangeEstimate *change, Verdict verdict) {
    Judgement judgement = judgement_of(verdict);
    judgement.ratio = as_ratio(change, change->estimate);
    judgement.past_threshold = change->estimate > change->upper || change->estimate < change->lower;
    return judgement;
}

/* The interval is widened where necessary to contain the estimate, which is shown beside it. */
static Judgement judge(const ChangeEstimate *change, Uncertainty uncertainty, Better better) {
    double low = fmin(change->centre - uncertainty.half_width, change->estimate);
    double high = fmax(change->centre + uncertainty.half_width, change->estimate);
    Judgement judgement = judge_estimate(change, decide(change, low, high, better));
    judgement.detectable =
        fabs(as_ratio(change, uncertainty.half_width + POWER_Z * uncertainty.error) - 1);
    double ends[2] = {as_ratio(change, low), as_ratio(change, high)};
    if (isfinite(ends[0]) && isfinite(ends[1])) {
        judgement.low = fmin(ends[0], ends[1]);
        judgement.high = fmax(ends[0], ends[1]);
    }
    return judgement;
}

Judgement verdict_judge(const Summary *old, const Summary *new, const VerdictRule *rule) {
    ChangeEstimate change = change_between(old, new, rule);
    double alpha = VERDICT_ALPHA / MAX(rule->comparison_count, 1);
    bool has_rounds = !isnan(change.variances[0]) || !isnan(change.variances[1]);

    Judgement judgement;
    if (has_rounds || rule->run_variances[0].df > 0 || rule->run_variances[1].df > 0) {
        judgement = judge(&change, uncertainty_of_change(&change, alpha), rule->better);
    } else {
        judgement = judge_estimate(&change,
                                   decide(&change, change.estimate, change.estimate, rule->better));
        judgement.single_values = true;
    }
    if (judgement.verdict == VERDICT_INCONCLUSIVE && has_rounds)
        judgement.rounds_needed = rounds_to_decide(change, alpha);

    /* Divide the values themselves, since the way through logarithms may change the last digit. */
    if (old->value != 0)
        judgement.ratio = new->value / old->value;
    if (!isnan(judgement.low)) {
        judgement.low = fmin(judgement.low, judgement.ratio);
        judgement.high = fmax(judgement.high, judgement.ratio);
    }
    return judgement;
}

static Judgement judge_moments(const Pairs *pairs, Moments moments, const VerdictRule *rule) {
    ChangeEstimate change = change_from(pairs->old_value, pairs->is_log, rule->threshold);
    change.estimate = change.centre = moments.mean;
    if (pairs->kept < 2)
        return judge_estimate(&change, VERDICT_INCONCLUSIVE);
    double alpha = VERDICT_ALPHA / MAX(rule->comparison_count, 1) * pairs_look_share(pairs->count);
    return judge(&change, uncertainty_of(moments.variance / pairs->kept, pairs->kept - 1, alpha),
                 rule->better);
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

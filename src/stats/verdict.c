#include "stats/verdict.h"

#include "stats/student.h"

#include <math.h>

enum { MOST_ROUNDS_ADVISED = 500 };

const char *const VERDICT_NAMES[] = {
    "broken",  "regressed", "inconclusive", "incomparable", "improved", "fixed",
    "skipped", "removed",   "added",        "unchanged",    NULL};

/* A change on the scale that it is judged on: logarithms, or plain values where those fail. */
typedef struct {
    bool is_log;
    double estimate;     /* between the medians */
    double centre;       /* between the means of the round medians */
    double lower, upper; /* the threshold, on both sides of zero */
    double variances[2]; /* of one round, old and new */
    double rounds[2];
} Change;

static Change change_between(const Summary *old, const Summary *new, double threshold) {
    Change change = {.rounds = {old->rounds, new->rounds}};
    change.is_log =
        isfinite(old->log.mean) && isfinite(new->log.mean) && old->value > 0 && new->value > 0;
    Moments before = change.is_log ? old->log : old->linear;
    Moments after = change.is_log ? new->log : new->linear;
    change.centre = after.mean - before.mean;
    change.variances[0] = before.variance;
    change.variances[1] = after.variance;
    change.estimate = change.is_log ? log(new->value / old->value) : new->value - old->value;
    change.upper = change.is_log ? log1p(threshold) : threshold * fabs(old->value);
    change.lower = -change.upper;
    return change;
}

/* Half of Welch's interval. A side with one round borrows the other's variance. */
static double half_width(const Change *change, double alpha) {
    const double *variances = change->variances;
    const double *rounds = change->rounds;
    if (isnan(variances[0]) || isnan(variances[1])) {
        int known = isnan(variances[0]);
        return student_critical(alpha, rounds[known] - 1) *
               sqrt(variances[known] * (1 + 1 / rounds[known]));
    }
    double before = variances[0] / rounds[0];
    double total = before + variances[1] / rounds[1];
    if (total == 0)
        return 0;
    double share = before / total;
    double freedom =
        1 / (share * share / (rounds[0] - 1) + (1 - share) * (1 - share) / (rounds[1] - 1));
    return student_critical(alpha, freedom) * sqrt(total);
}

static Verdict decide(const Change *change, double low, double high, Better better) {
    if (low > 0 && change->estimate > change->upper)
        return better == BETTER_LOWER ? VERDICT_REGRESSED : VERDICT_IMPROVED;
    if (high < 0 && change->estimate < change->lower)
        return better == BETTER_LOWER ? VERDICT_IMPROVED : VERDICT_REGRESSED;
    return low >= change->lower && high <= change->upper ? VERDICT_UNCHANGED : VERDICT_INCONCLUSIVE;
}

/* Supposes that more rounds would show the same change and the same spread. */
static guint rounds_to_settle(Change change, double alpha) {
    double known = fmax(change.variances[0], change.variances[1]);
    for (int side = 0; side < 2; side++)
        if (isnan(change.variances[side]))
            change.variances[side] = known;

    guint rounds = ((guint)fmin(change.rounds[0], change.rounds[1]) / 5 + 1) * 5;
    for (; rounds <= MOST_ROUNDS_ADVISED; rounds += 5 * (1 + rounds / 25)) {
        change.rounds[0] = change.rounds[1] = rounds;
        double half = half_width(&change, alpha);
        if (decide(&change, change.estimate - half, change.estimate + half, BETTER_LOWER) !=
            VERDICT_INCONCLUSIVE)
            return rounds;
    }
    return 0;
}

static double as_ratio(const Change *change, double difference, double old_value) {
    if (change->is_log)
        return exp(difference);
    if (old_value == 0)
        return difference == 0 ? 1 : NAN;
    return 1 + difference / old_value;
}

Judgement judgement_of(Verdict verdict) {
    return (Judgement){.verdict = verdict, .ratio = NAN, .low = NAN, .high = NAN};
}

Judgement verdict_judge(const Summary *old, const Summary *new, const Rule *rule) {
    Change change = change_between(old, new, rule->threshold);
    Judgement judgement = judgement_of(VERDICT_INCONCLUSIVE);
    judgement.ratio =
        old->value != 0 ? new->value / old->value : as_ratio(&change, change.estimate, 0);
    judgement.past_threshold = change.estimate > change.upper || change.estimate < change.lower;
    judgement.single_values = isnan(change.variances[0]) && isnan(change.variances[1]);
    if (judgement.single_values) {
        judgement.verdict = decide(&change, change.estimate, change.estimate, rule->better);
        return judgement;
    }

    /* The interval is stretched to hold the ratio shown beside it, which is that of the medians. */
    double alpha = VERDICT_ALPHA / MAX(rule->family, 1);
    double half = half_width(&change, alpha);
    double low = fmin(change.centre - half, change.estimate);
    double high = fmax(change.centre + half, change.estimate);
    judgement.verdict = decide(&change, low, high, rule->better);
    if (judgement.verdict == VERDICT_INCONCLUSIVE)
        judgement.rounds_needed = rounds_to_settle(change, alpha);

    double ends[2] = {as_ratio(&change, low, old->value), as_ratio(&change, high, old->value)};
    if (isfinite(ends[0]) && isfinite(ends[1])) {
        judgement.low = fmin(judgement.ratio, fmin(ends[0], ends[1]));
        judgement.high = fmax(judgement.ratio, fmax(ends[0], ends[1]));
    }
    return judgement;
}

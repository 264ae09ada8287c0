/* Decides whether two results differ, for runs that were recorded separately and for pairings.
 * docs/statistics.md gives the method. */
#pragma once

#include "stats/pairs.h"
#include "stats/run_variance.h"

/* The conclusion about one metric of one cell. docs/statistics.md defines each, and VERDICT_NAMES
 * has their names, followed by NULL. */
typedef enum {
    /* From the most to the least in need of attention. */
    VERDICT_BROKEN,
    VERDICT_REGRESSED,
    VERDICT_INCONCLUSIVE,
    VERDICT_INCOMPARABLE,
    VERDICT_IMPROVED,
    VERDICT_FIXED,
    VERDICT_SKIPPED,
    VERDICT_REMOVED,
    VERDICT_ADDED,
    VERDICT_UNCHANGED,
    VERDICT_COUNT
} Verdict;
extern const char *const VERDICT_NAMES[];

/* The family-wise error rate: the chance that any interval of a whole comparison misses its true
 * ratio. A Bonferroni correction divides it among the verdicts. */
#define VERDICT_ALPHA 0.05

/* What a verdict depends on, besides the measurements. */
typedef struct {
    double threshold;       /* the least change that matters, as a fraction */
    guint comparison_count; /* how many verdicts share VERDICT_ALPHA */
    Better better;
    RunVariance run_variances[2]; /* of the old and the new side; not used for pairs */
} VerdictRule;

/* A verdict, with the numbers behind it. */
typedef struct {
    Verdict verdict;
    double ratio;        /* new over old; NaN where only the old value is zero */
    double low, high;    /* the interval of the ratio, or NaN */
    double detectable;   /* the smallest change, as a fraction, detected with 95% power; or NaN */
    bool past_threshold; /* the estimate is past the threshold, however uncertain it is */
    bool single_values;  /* neither side has a variance, so the threshold alone decided */
    bool is_of_sums;     /* the pairs' typical sample is unchanged, so this is about their sums */
    guint rounds_needed; /* if inconclusive, how many rounds a side may decide it; 0 if too many */
} Judgement;

/* Returns a judgement with this verdict, and NaN for its ratio and interval. */
Judgement judgement_of(Verdict verdict);

/* Judges two results that were recorded separately, both of which must have a value. The verdict is
 * regressed, improved, unchanged or inconclusive. */
Judgement verdict_judge(const Summary *old, const Summary *new, const VerdictRule *rule);

/* Judges a paired measurement, with one of the same four verdicts. The error rate holds however
 * many of the looks of pairs_next_look() were taken before. */
Judgement verdict_judge_pairs(const Pairs *pairs, const VerdictRule *rule);

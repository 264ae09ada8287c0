/* Whether two results differ, recorded apart or paired. docs/statistics.md gives the method. */
#pragma once

#include "stats/pairs.h"
#include "stats/run_variance.h"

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

/* The chance that any interval of a whole comparison misses its true ratio. */
#define VERDICT_ALPHA 0.05

typedef struct {
    double threshold;       /* the least change that matters, as a fraction */
    guint comparison_count; /* how many verdicts share VERDICT_ALPHA */
    Better better;
    RunVariance run_variances[2]; /* from run to run, old and new; pairs have no use for them */
} VerdictRule;

typedef struct {
    Verdict verdict;
    double ratio;     /* new over old; NaN when old alone is zero */
    double low, high; /* the ratio's interval, or NaN */
    double
        detectable; /* the least change that such data would show 19 times in 20, as a fraction */
    bool past_threshold; /* the estimate is, however unsure */
    bool single_values;  /* neither side has a spread, so the threshold alone decided */
    bool is_of_sums;     /* of pairs: the typical sample is unchanged, and their sum is not */
    guint rounds_needed; /* when inconclusive, rounds a side that may settle it; 0 for too many */
} Judgement;

/* A judgement that has no ratio. */
Judgement judgement_of(Verdict verdict);

/* Regressed, improved, unchanged or inconclusive. Both summaries have a value. */
Judgement verdict_judge(const Summary *old, const Summary *new, const VerdictRule *rule);

/* The same for a paired measurement. It holds its error rate however many of the looks of
 * pairs_next_look() were taken before. */
Judgement verdict_judge_pairs(const Pairs *pairs, const VerdictRule *rule);

/* Verdicts, and how an estimate with its interval becomes one. This module also judges pairings;
 * stats/recorded.h judges runs that were recorded separately. docs/statistics.md gives the method.
 */
#pragma once

#include "stats/pairs.h"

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

/* The chance that a comparison of identical code calls any cell changed. Pairings divide it among
 * their verdicts by a Bonferroni correction, and recorded runs take it as a false discovery rate.
 */
#define VERDICT_ALPHA 0.05

/* What a verdict depends on, besides the measurements. */
typedef struct {
    double threshold;       /* the least change that matters, as a fraction */
    guint comparison_count; /* how many verdicts share VERDICT_ALPHA */
    Better better;
} VerdictRule;

/* A verdict, with the numbers behind it. */
typedef struct {
    double ratio;      /* new over old; NaN where only the old value is zero */
    double low, high;  /* the interval of the ratio, or NaN */
    double error;      /* the standard error of the ratio's logarithm, or NaN */
    double detectable; /* the smallest change, as a fraction, detected with 95% power; or NaN */
    Verdict verdict;
    bool past_threshold; /* the estimate is past the threshold, however uncertain it is */
    bool single_values;  /* neither side has a variance, so the threshold alone decided */
    bool is_of_sums;     /* the pairs' typical sample is unchanged, so this is about their sums */
} Judgement;

/* Returns a judgement with this verdict, and NaN for its ratio and interval. */
Judgement judgement_of(Verdict verdict);

/* A change on the scale on which it is judged: that of logarithms, or of plain values where some
 * are not positive. */
typedef struct {
    bool is_log;
    double old_value;
    double estimate;
    double centre; /* of its interval */
} ChangeEstimate;

/* How far an estimate may be off. */
typedef struct {
    double error; /* its standard error */
    double half_width;
} Uncertainty;

/* Returns the uncertainty of an estimate with this variance, for a t interval at level 1 - alpha.
 */
Uncertainty uncertainty_of(double variance, double df, double alpha);

/* Returns the rule's threshold on the scale of the change. */
double change_threshold(const ChangeEstimate *change, const VerdictRule *rule);

/* Judges a change by its interval, which is first widened to contain the estimate. The verdict is
 * regressed, improved, unchanged or inconclusive. */
Judgement verdict_judge_interval(const ChangeEstimate *change, Uncertainty uncertainty,
                                 const VerdictRule *rule);

/* Whether the verdict is regressed or improved. */
bool verdict_is_change(Verdict verdict);

/* Judges a paired measurement, with one of the same four verdicts. The error rate holds however
 * many of the looks of pairs_next_look() were taken before. */
Judgement verdict_judge_pairs(const Pairs *pairs, const VerdictRule *rule);

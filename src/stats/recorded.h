/* Judges results that were recorded separately. docs/statistics.md gives the method.
 *
 * Two tests are made of each pair of results. One seeks to show that they are equivalent, and needs
 * no correction for the number of cells. The other seeks to show a change, and shares a false
 * discovery rate with the other cells. */
#pragma once

#include "stats/run_variance.h"
#include "stats/verdict.h"

/* What earlier runs say that the change is. All zeros where they say nothing. */
typedef struct {
    bool is_known;
    double change;  /* as a log ratio, without the shift that whole runs have in common */
    guint old_runs; /* how many runs the old side's level rests on; at least 1 */
} HistoryEstimate;

/* All that is known of two results, both of which have a value. Each array has the old side and
 * the new. Only `sides` must be set. */
typedef struct {
    Summary sides[2];
    RunVariance run_variances[2];
    HistoryEstimate history;
    double clock_correction; /* what to add to the log ratio, for a change of the clock rate */
    bool is_undisturbed;     /* the rounds' values are of undisturbed samples */
    bool has_second_estimate;
    double second_estimate; /* the log ratio of steady samples at the other level of crowding */
    /* A further standard deviation of the log ratio, which the circumstances call for. */
    double doubt;
} RecordedPair;

/* Returns the variance of the log ratio of two values of undisturbed rounds, as far as their rounds
 * show it. Of several such pairs, the one to judge is that with the least. */
double undisturbed_ratio_variance(const Summary *old, const Summary *new);

/* `discoveries` is how many of the rule's `comparison_count` verdicts are changes, counting this
 * one. With 1, this is the Bonferroni correction. */
Judgement recorded_judge(const RecordedPair *pair, const VerdictRule *rule, guint discoveries);

/* One of the verdicts that share a false discovery rate. */
typedef struct {
    const RecordedPair *pair;
    VerdictRule rule;
    Judgement *judgement; /* is set */
} RecordedTest;

/* Judges them all by the Benjamini-Hochberg procedure. `known_changes` is how many other verdicts
 * among the `comparison_count`, such as those of pairings, are changes. */
void recorded_judge_together(const RecordedTest *tests, guint count, guint known_changes);

/* Paired measurements, in which two builds take turns: the estimate of their difference, and the
 * points at which to look at it. docs/statistics.md gives the method. */
#pragma once

#include "model/record.h"

/* What some pairs of rounds say about the change from the old side to the new. Each pair gives one
 * change. The lowest and the highest fifth of those are trimmed off (Yuen, 1974). */
typedef struct {
    guint count; /* of pairs */
    bool is_log; /* changes are log ratios; they are differences if any sample is not positive */
    double old_value; /* the median of the old side's samples */
    guint kept;       /* how many changes are left after trimming */
    /* Their mean, and Yuen's variance. That variance divided by `kept` is the squared standard
     * error. */
    Moments moments;
    Moments of_sums; /* likewise, where a pair's change is that of the sum of its samples */
} Pairs;

/* Summarises `changes`, which has one value for each of at least one pair, and is overwritten.
 * `of_sums` becomes a copy of `moments`. */
Pairs pairs_of_changes(double *changes, guint count, bool is_log, double old_value);

/* Summarises two results that were measured as a pairing, and have at least one round each. Round i
 * of one belongs with round i of the other, and so do their samples. A pair's change is the median
 * of the changes of its samples. */
Pairs pairs_of_results(const Result *old, const Result *new);

/* A look is an interim analysis of a group sequential test: a point at which measuring may stop.
 * There is one after 8, 12, 18, 27... pairs. Returns the first such count that is at least
 * `count`. */
guint pairs_next_look(guint count);

/* Returns the share of the error rate that a look after `count` pairs may spend, which is known as
 * alpha spending. The shares of all looks add up to 1. A count between two looks gets the share of
 * the later one. */
double pairs_look_share(guint count);

/* Whether two results come from one pairing, and their rounds can be lined up as pairs. `old` may
 * be NULL. Instruction counts are taken apart from the pairs, and need none. */
bool results_are_paired(const Result *old, const Result *new);

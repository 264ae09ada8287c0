/* What is known of two builds that were measured side by side, and when to look at it. */
#pragma once

#include "model/record.h"

typedef struct {
    guint count; /* pairs of processes */
    bool
        is_log; /* the changes are log ratios, or plain differences where values are not positive */
    double base; /* the old side's median */
    /* Of the changes without their outer fifths: how many those are, their mean, and the variance
     * that goes with it (Yuen, 1974). */
    guint kept;
    Moments moments;
    Moments of_sums; /* the same where each pair gives the change of all its samples together */
} Pairs;

/* `changes` holds one value for each pair of processes, and is overwritten. */
Pairs pairs_of_changes(double *changes, guint count, bool is_log, double base);

/* Round i of one result was taken beside round i of the other, sample by sample. Each such pair
 * gives the median of its samples' changes. Both results have a round. */
Pairs pairs_of_results(const Result *old, const Result *new);

/* A verdict is looked at after 8, 12, 18, 27... pairs. This gives the first such count that is not
 * below `count`. */
guint pairs_next_look(guint count);

/* The share of the error rate that a look after `count` pairs may spend. The shares of all looks
 * add up to 1, and a count between two looks takes the place of the later. */
double pairs_look_share(guint count);

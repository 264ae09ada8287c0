/* Decides how the samples of one round are reduced to one value.
 *
 * It is for plain and paired samples. stats/undisturbed.h reduces the others.
 *
 * The samples of a round come from one process, and share its memory layout and the machine's load
 * at that time. Verdicts therefore count each round as one observation, and this module says what
 * that observation is. The median is the only estimator so far.
 *
 * A second one is a function and an Estimator in estimator.c. To put it to use also takes these:
 *
 * 1. Pass the chosen estimator to stats_summarise() and pairs_of_results(), which now take the
 *    default. The latter applies it to the samples' changes, which makes sense for a median or a
 *    mean. A minimum must be taken of each side instead.
 * 2. Decide what a Summary's value and interval are. They are now of the median of all samples.
 * 3. Record its name in the result's details. Summaries are part of a run's digest, so old runs
 *    cannot be summarised again, and a result without a name is of the median.
 * 4. Treat a change of estimator like a change of a benchmark's version: as incomparable in
 *    src/compare, and as a break of the series in src/history and store/recent.c.
 * 5. Do the same in templates/site/js, where the site computes its own verdicts. */
#pragma once

#include <glib.h>

/* One way to reduce a round to a value. */
typedef struct {
    const char *name;

    /* Returns the value of a round of `count` samples, at least 1. It may reorder the samples, and
     * must not change them otherwise. */
    double (*reduce_round)(double *samples, gsize count);
} Estimator;

/* Lends the estimator that bstore uses, which is the median. */
const Estimator *estimator_default(void);

/* Has a worker take short samples between control loops, until enough of them are undisturbed or
 * it is no use going on. docs/sampling.md gives the method. */
#pragma once

#include "worker/client.h"

/* One round's short sampling. */
typedef struct {
    Worker *worker;
    Round *round;           /* the worker's */
    CrowdingLevels *levels; /* whose floor this lowers if it sees a lower one */
    double call_seconds;    /* what one call costs, untimed parts included */
    double least_seconds;   /* go on for this long in any case */
    double wait_seconds;    /* and for this much longer, even if nothing is undisturbed */
    double most_seconds;    /* but never start on more samples after this long */
} ShortSampling;

/* Whether the worker can take short samples of its cell, going by the usage of its latest sample,
 * which had so many iterations. Where the cell itself is unsuitable, this sets the round's
 * `plain_reason`. */
bool short_sampling_is_possible(const ShortSampling *sampling, guint64 iterations);

/* Takes the samples, and leaves them in the round. Returns the round's status. */
Status short_sampling_run(const ShortSampling *sampling);

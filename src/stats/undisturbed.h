/* Picks out the short samples that nothing disturbed, and reduces them to one value for a round.
 * docs/sampling.md gives the method.
 *
 * The *crowding* of a reading is the time of the wide control loop over that of the chain. It does
 * not depend on the clock rate. While the benchmark has its core to itself, the crowding stays at a
 * *floor* that is a constant of the processor's model. */
#pragma once

#include "model/record.h"

/* One short sample, with the readings of the controls on both sides of it. */
typedef struct {
    double seconds;     /* of all its iterations */
    double lost;        /* the seconds for which something else had the processor */
    double chain;       /* the seconds of the chain loop: the mean of the two readings */
    double crowding[2]; /* before and after */
} ShortSample;

/* Returns the lowest level at which the crowding of these samples held steady, or INFINITY if it
 * never did. */
double undisturbed_find_floor(const ShortSample *samples, guint count);

/* Whether two floors are the same, as far as readings vary. Neither INFINITY nor NaN is any. */
bool undisturbed_same_floor(double a, double b);

/* Whether the readings on both sides of a sample are at the floor. It is undisturbed if those of
 * its neighbours are too, and it was not preempted. */
bool short_sample_is_calm(const ShortSample *sample, double floor);

/* What the undisturbed samples of one round say. */
typedef struct {
    double floor;    /* by which they were picked */
    guint count;     /* of undisturbed samples */
    bool is_enough;  /* without this, the members below are not set */
    double seconds;  /* of the median sample, with a share of the large costs that only a few pay */
    double excess;   /* the logarithm of the mean over the median, without those costs */
    double chain;    /* the mean seconds of the chain loop */
    double crowding; /* the mean reading */

    /* For the regression of log(seconds) on log(chain): the sums of products about the means. */
    double chain_squares, chain_products;
} UndisturbedRound;

UndisturbedRound undisturbed_reduce(const ShortSample *samples, guint count, double floor);

/* A moderate cost that only some samples pay leaves the median as it is, and raises the mean. If
 * the rounds of a cell show one, this adds it to their `seconds`. Call it once. */
void undisturbed_add_excess(UndisturbedRound *rounds, guint count);

/* Whether a cell's time follows the clock rate, as that of computing does, and that of waiting for
 * memory does not. It is false too if the clock rate did not vary within these rounds. */
bool undisturbed_follows_clock(const UndisturbedRound *rounds, guint count);

/* Returns the round's seconds as they would be if the chain loop took `chain` seconds. */
double undisturbed_at_clock(const UndisturbedRound *round, double chain);

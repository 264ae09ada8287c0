/* Picks out the short samples that nothing disturbed, and reduces them to one value for a round.
 * docs/sampling.md gives the method. Samples at the shared level of crowding are picked in the same
 * way, and this module calls those undisturbed too. */
#pragma once

#include "stats/crowding.h"

/* What the undisturbed samples of one round say. */
typedef struct {
    double level;      /* of crowding, by which they were picked */
    guint count;       /* of undisturbed samples */
    bool is_enough;    /* without this, the members below are not set */
    double seconds;    /* the lower quartile of the samples, since what the controls miss only slows
                          them */
    double occasional; /* what the few very long samples add to all, as a share */
    double excess;     /* the logarithm of the mean of the others over the quartile */
    double chain;      /* the mean seconds of the chain loop */
    double crowding;   /* the mean reading */
} UndisturbedRound;

UndisturbedRound undisturbed_reduce(const ShortSample *samples, guint count,
                                    const CrowdingLevels *levels, LevelKind kind);

/* A cost that only some samples pay leaves the quartile as it is. If most rounds of a cell show
 * one, this adds it to their `seconds`. Call it once. */
void undisturbed_add_rare_costs(UndisturbedRound *rounds, guint count);

/* Whether a cell's time follows the clock rate, as that of computing does, and that of waiting for
 * memory does not. It takes at least two rounds of one level. */
bool undisturbed_follows_clock(const UndisturbedRound *rounds, guint count);

/* Returns the round's seconds as they would be if the chain loop took `chain` seconds. */
double undisturbed_at_clock(const UndisturbedRound *round, double chain);

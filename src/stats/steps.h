/* Change point detection: finds the steps at which a history moves to a new level and stays there.
 * docs/regressions.md gives the method. */
#pragma once

#include "model/record.h"
#include "stats/segment.h"

/* A step between two segments of a history. Positions are indices of observations. */
typedef struct {
    guint at;               /* the first observation at the new level */
    double before, after;   /* the levels of the two segments */
    double low, high;       /* a 95% interval of after / before; NaN where `before` is zero */
    guint counts[2];        /* how many observations each segment has */
    guint earliest, latest; /* an 80% interval of `at` */
} Step;

/* Which changes count as steps. */
typedef struct {
    double threshold; /* the least change of level that counts, as a fraction */
    Better better;
} Sensitivity;

/* Searches a history, which is oldest first and may be empty. Returns a new array of Step, oldest
 * first. */
GArray *steps_find(const Observation *history, guint count, const Sensitivity *sensitivity);

/* Whether the last observation alone lies far from the level before it, so that only the next one
 * can tell a step from a spike. `first` is the index at which that level began. `*step` describes
 * the change if the answer is true, and may be overwritten in any case. */
bool steps_find_latest(const Observation *history, guint count, guint first, double threshold,
                       Step *step);

/* Returns 1 for a rise by more than the threshold, -1 for such a fall, and otherwise 0. */
int steps_direction(double before, double after, double threshold);

/* Finds where a history changes its level. docs/regressions.md gives the method. */
#pragma once

#include "model/record.h"
#include "stats/segment.h"

typedef struct {
    guint at;               /* the first observation at the new level */
    double before, after;   /* the levels of the two stretches */
    double low, high;       /* a 95% interval of their ratio; NaN where the level was zero */
    guint counts[2];        /* of the observations in each */
    guint earliest, latest; /* `at` lies between these four times in five */
} Step;

typedef struct {
    double threshold; /* the least change of level that counts, as a fraction */
    Better better;
} Sensitivity;

/* Step, oldest first. */
GArray *steps_find(const Observation *history, guint count, const Sensitivity *sensitivity);

/* Whether the last observation lies far from the level before it, too lately to tell a step from a
 * spike. `first` is where that level began. */
bool steps_find_latest(const Observation *history, guint count, guint first, double threshold,
                       Step *step);

/* Whether two levels differ by more than the threshold: 1 for a rise, -1 for a fall, else 0. */
int steps_direction(double before, double after, double threshold);

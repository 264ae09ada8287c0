/* Searches a history for steps with the help of the other series of its runs. What they all have in
 * common is the machine's noise, and without it smaller steps stand out. */
#pragma once

#include "stats/run_shift.h"
#include "stats/steps.h"

/* Returns, for each run of the table, the logarithm of how much slower than usual it was, or NaN. A
 * lasting step of all series is no part of that, since the code may have caused it. */
double *shifts_estimate_noise(const RunTable *table);

/* Works like steps_find(). `shifts` has such a value for each observation. They are ignored unless
 * they explain much of the history's noise. */
GArray *steps_find_with_shifts(const Observation *history, const double *shifts, guint count,
                               const Sensitivity *sensitivity);

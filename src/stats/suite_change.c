#include "stats/suite_change.h"

#include "stats/descriptive.h"

#include <math.h>

/* The errors are estimated from 10 to 20 degrees of freedom as a rule. */
static const double INTERVAL_ERRORS = 2.1;

/* A shift takes so many cells, of which this share must have moved the same way. */
enum { MIN_SHIFT_CELLS = 6 };
static const double MIN_ALIKE_SHARE = 0.85;

SuiteChange suite_change_of(const CellChange *cells, guint count) {
    if (count < 2)
        return (SuiteChange){.count = count};
    g_autofree double *changes = g_new(double, count), *thresholds = g_new(double, count);
    double sum = 0, own_squares = 0, shared = 0;
    for (guint i = 0; i < count; i++) {
        changes[i] = cells[i].change;
        thresholds[i] = cells[i].threshold;
        sum += cells[i].change;
        own_squares += cells[i].own_error * cells[i].own_error;
        shared += cells[i].shared_error;
    }
    double mean = sum / count, half = INTERVAL_ERRORS * sqrt(own_squares + shared * shared) / count;

    double typical = stats_median(changes, count);
    guint alike = 0;
    for (guint i = 0; i < count; i++)
        alike += changes[i] * typical > 0;
    return (SuiteChange){.count = count,
                         .ratio = exp(mean),
                         .low = exp(mean - half),
                         .high = exp(mean + half),
                         .typical = exp(typical),
                         .alike = alike,
                         .is_shift = count >= MIN_SHIFT_CELLS && alike >= MIN_ALIKE_SHARE * count &&
                                     fabs(typical) > stats_median(thresholds, count) / 2};
}

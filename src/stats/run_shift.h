/* What the series of one context have in common. A machine that is slow throughout a run shifts all
 * of that run's values together, and without that shift each series is steadier. */
#pragma once

#include "base/common.h"

/* The logarithms of the values of some series in some runs. */
typedef struct {
    guint series_count, run_count;
    guint earlier_count; /* the runs from this one on are of the code under test */
    double *values;      /* series after series, each oldest first; NaN where a run has none */
} RunTable;

/* Lends the `run_count` values of one series. */
static inline double *run_table_series(const RunTable *table, guint series) {
    return table->values + (gsize)series * table->run_count;
}

/* Returns, for each run, the median distance of its values from the medians that their series have
 * in the earlier runs. That is NaN for a run with too few values. */
double *run_shift_estimate(const RunTable *table);

/* Returns the factor by which a series follows the shifts. Both arrays may have NaNs. */
double run_shift_loading(const double *values, const double *shifts, guint count);

/* Takes each run's shift out of the values, and returns the standard deviation of the earlier runs'
 * shifts. The code under test may have slowed every series, so its runs are taken to have shifted
 * no further than earlier ones did. With too few series or runs, it returns NaN and changes
 * nothing. */
double run_shift_remove(RunTable *table);

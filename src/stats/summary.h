/* Describes one result: its median, how sure that is, and the moments that verdicts need. */
#pragma once

#include "model/record.h"

void stats_sort(double *values, gsize count);

/* Reorders the values. `count` is at least 1. */
double stats_median(double *values, gsize count);

/* The value that would stand at `position` if they were sorted. Reorders the values. */
double stats_select(double *values, gsize count, gsize position);

/* The sample mean and variance; the variance of a single value is NaN. */
Moments stats_moments(const double *values, gsize count);

/* `samples` holds round after round. The interval is a seeded percentile bootstrap that resamples
 * rounds, then samples within them; a single sample has none. */
Summary stats_summarise(const double *samples, const guint32 *round_sizes, guint rounds);

/* For a value that comes without samples. `deviation`, between its rounds, may be NaN. */
Summary stats_describe(double value, double rounds, double deviation);

/* The standard deviation that normal values with these quartiles have. */
double stats_deviation_of_quartiles(double first, double third);

/* Descriptive statistics of plain arrays of numbers, none of which may be NaN. */
#pragma once

#include "model/record.h"

/* Orders two doubles, for qsort() and bsearch(). */
int stats_order(const void *a, const void *b);

/* Sorts the values in ascending order. */
void stats_sort(double *values, gsize count);

/* Returns the median, and leaves the values sorted. `count` is at least 1. */
double stats_median(double *values, gsize count);

/* Returns the value that would be at `position` if the values were sorted. It reorders them, and
 * takes linear time on average. */
double stats_select(double *values, gsize count, gsize position);

/* Returns the median in that way, for a caller that does not need the values sorted. */
double stats_select_median(double *values, gsize count);

/* Returns the sample mean and the sample variance. The variance of a single value is NaN. */
Moments stats_moments(const double *values, gsize count);

/* Returns the standard deviation of a normal distribution with these first and third quartiles. */
double stats_deviation_of_quartiles(double first, double third);

/* Returns the standard deviation of a normal distribution that has the values' median absolute
 * deviation, which a few outliers do not move. It overwrites the values. `count` is at least 1. */
double stats_robust_deviation(double *values, gsize count);

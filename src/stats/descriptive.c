#include "stats/descriptive.h"

#include <math.h>
#include <stdlib.h>

int stats_order(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

void stats_sort(double *values, gsize count) {
    qsort(values, count, sizeof *values, stats_order);
}

double stats_median(double *values, gsize count) {
    stats_sort(values, count);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

/* Quickselect, with Hoare's partition. */
double stats_select(double *values, gsize count, gsize position) {
    for (gssize first = 0, last = (gssize)count - 1; first < last;) {
        double pivot = values[position];
        gssize left = first, right = last;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                double held = values[left];
                values[left++] = values[right];
                values[right--] = held;
            }
        }
        if (right < (gssize)position)
            first = left;
        if (left > (gssize)position)
            last = right;
    }
    return values[position];
}

double stats_select_median(double *values, gsize count) {
    double upper = stats_select(values, count, count / 2);
    double lower = count % 2 == 1 ? upper : stats_select(values, count / 2, count / 2 - 1);
    return lower / 2 + upper / 2;
}

Moments stats_moments(const double *values, gsize count) {
    /* Welford's updates give exactly zero variance for equal values. */
    double mean = 0;
    double squares = 0;
    for (gsize i = 0; i < count; i++) {
        double step = values[i] - mean;
        mean += step / (double)(i + 1);
        squares += step * (values[i] - mean);
    }
    return (Moments){.mean = mean, .variance = count > 1 ? squares / (double)(count - 1) : NAN};
}

double stats_deviation_of_quartiles(double first, double third) {
    return (third - first) / 1.349;
}

double stats_robust_deviation(double *values, gsize count) {
    double median = stats_median(values, count);
    for (gsize i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    double distance = stats_median(values, count);
    return stats_deviation_of_quartiles(-distance, distance);
}

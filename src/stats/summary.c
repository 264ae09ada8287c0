#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RESAMPLES = 2000, TAIL = RESAMPLES / 40 /* 2.5% on each side */ };

static int order_doubles(const void *a, const void *b) {
    double left = *(const double *)a;
    double right = *(const double *)b;
    return (left > right) - (left < right);
}

void stats_sort(double *values, gsize count) {
    qsort(values, count, sizeof *values, order_doubles);
}

double stats_median(double *values, gsize count) {
    stats_sort(values, count);
    return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

/* Hoare's method. */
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
        first = right < (gssize)position ? left : first;
        last = left > (gssize)position ? right : last;
    }
    return values[position];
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

/* SplitMix64: fixed here, since an interval must not depend on a library's version. */
static guint32 draw_below(guint64 *seed, guint32 bound) {
    guint64 bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (guint32)(((bits ^ (bits >> 31)) >> 32) * bound >> 32);
}

/* The median of `total` values, of which `counts[i]` equal `sorted[i]`. */
static double median_of_counts(const double *sorted, const guint32 *counts, gsize total) {
    gsize rank = 0;
    gsize seen = counts[0];
    while (seen <= (total - 1) / 2)
        seen += counts[++rank];
    double lower = sorted[rank];
    while (seen <= total / 2)
        seen += counts[++rank];
    return lower / 2 + sorted[rank] / 2;
}

/* A resample counts ranks instead of sorting values, which makes it linear in the samples. */
static void bootstrap(const double *samples, const double *sorted, const gsize *starts,
                      Summary *summary) {
    gsize count = starts[summary->rounds];
    g_autofree gsize *ranks = g_new(gsize, count);
    for (gsize i = 0; i < count; i++) {
        const double *found = bsearch(&samples[i], sorted, count, sizeof *sorted, order_doubles);
        ranks[i] = (gsize)(found - sorted);
    }

    g_autofree guint32 *counts = g_new(guint32, count);
    double medians[RESAMPLES];
    guint64 seed = 0;
    for (gsize resample = 0; resample < RESAMPLES; resample++) {
        memset(counts, 0, count * sizeof *counts);
        gsize total = 0;
        for (guint drawn = 0; drawn < summary->rounds; drawn++) {
            guint32 round = draw_below(&seed, summary->rounds);
            guint32 size = (guint32)(starts[round + 1] - starts[round]);
            for (guint32 i = 0; i < size; i++)
                counts[ranks[starts[round] + draw_below(&seed, size)]]++;
            total += size;
        }
        medians[resample] = median_of_counts(sorted, counts, total);
    }
    stats_sort(medians, RESAMPLES);
    summary->low = medians[TAIL];
    summary->high = medians[RESAMPLES - 1 - TAIL];
}

Summary stats_summarise(const double *samples, const guint32 *round_sizes, guint rounds) {
    Summary summary = NO_SUMMARY;
    if (rounds == 0)
        return summary;
    summary.rounds = rounds;

    g_autofree gsize *starts = g_new0(gsize, rounds + 1);
    for (guint i = 0; i < rounds; i++)
        starts[i + 1] = starts[i] + round_sizes[i];
    gsize count = starts[rounds];
    g_autofree double *sorted = g_memdup2(samples, count * sizeof *samples);

    /* Rounds are the unit: samples of one process share its page placement. */
    g_autofree double *medians = g_new(double, rounds);
    bool positive = true;
    for (guint i = 0; i < rounds; i++) {
        medians[i] = stats_median(sorted + starts[i], round_sizes[i]);
        positive = positive && medians[i] > 0;
    }
    summary.linear = stats_moments(medians, rounds);
    if (positive) {
        for (guint i = 0; i < rounds; i++)
            medians[i] = log(medians[i]);
        summary.log = stats_moments(medians, rounds);
    }

    summary.value = stats_median(sorted, count);
    if (count > 1)
        bootstrap(samples, sorted, starts, &summary);
    return summary;
}

Summary stats_describe(double value, double rounds, double deviation) {
    double variance = rounds >= 2 && isfinite(deviation * deviation) ? deviation * deviation : NAN;
    return summary_complete((Summary){.value = value,
                                      .low = NAN,
                                      .high = NAN,
                                      .rounds = (guint)fmin(fmax(rounds, 1), G_MAXINT),
                                      .linear = {.mean = NAN, .variance = variance},
                                      .log = NO_SUMMARY.log});
}

double stats_deviation_of_quartiles(double first, double third) {
    return (third - first) / 1.349;
}

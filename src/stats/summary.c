#include "stats/summary.h"

#include "stats/estimator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RESAMPLES = 2000, TAIL = RESAMPLES / 40 /* 2.5% on each side */ };

/* Draws a number below `bound` with SplitMix64. The generator is written out here, because an
 * interval must not depend on a library's version. */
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

/* Sets the summary's interval. Each resample counts how often it draws each rank, and so finds its
 * median in linear time, without sorting. */
static void bootstrap(const double *samples, const double *sorted, const gsize *starts,
                      Summary *summary) {
    gsize count = starts[summary->rounds];
    g_autofree gsize *ranks = g_new(gsize, count);
    for (gsize i = 0; i < count; i++) {
        const double *found = bsearch(&samples[i], sorted, count, sizeof *sorted, stats_order);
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

/* Sets the moments of the rounds' values. Round i has the samples from `starts[i]` up to `starts[i
 * + 1]`, which may be reordered. */
static void set_round_moments(double *samples, const gsize *starts, Summary *summary) {
    const Estimator *estimator = estimator_default();
    g_autofree double *values = g_new(double, summary->rounds);
    bool are_positive = true;
    for (guint i = 0; i < summary->rounds; i++) {
        values[i] = estimator->reduce_round(samples + starts[i], starts[i + 1] - starts[i]);
        are_positive = are_positive && values[i] > 0;
    }
    summary->linear = stats_moments(values, summary->rounds);
    if (!are_positive)
        return;
    for (guint i = 0; i < summary->rounds; i++)
        values[i] = log(values[i]);
    summary->log = stats_moments(values, summary->rounds);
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

    set_round_moments(sorted, starts, &summary);
    summary.value = stats_median(sorted, count);
    if (count > 1)
        bootstrap(samples, sorted, starts, &summary);
    return summary;
}

Summary stats_summary_without_samples(double value, double rounds, double deviation) {
    double variance = rounds >= 2 && isfinite(deviation * deviation) ? deviation * deviation : NAN;
    return summary_complete((Summary){.value = value,
                                      .low = NAN,
                                      .high = NAN,
                                      .rounds = (guint)fmin(fmax(rounds, 1), G_MAXINT),
                                      .linear = {.mean = NAN, .variance = variance},
                                      .log = NO_SUMMARY.log});
}

#include "stats/segment.h"

#include "stats/descriptive.h"

#include <math.h>
#include <string.h>

/* The median size of the difference of two normal values, in their standard deviations. */
static const double MEDIAN_DIFFERENCE = 0.9539;

/* A value gets less weight if its error is over this many times the usual one. */
static const double UNUSUAL_ERROR = 3;

/* The share of a segment's values that its level leaves out at each end. The level of a segment of
 * up to SHORT_SEGMENT values is its median. */
static const double TRIMMED_SHARE = 0.15;
enum { SHORT_SEGMENT = 12 };

/* In the autocorrelation, a value counts as at most this many standard deviations from its level.
 * The estimate is drawn towards 0 as if by so many further values, and has an upper limit. */
static const double MAX_RESIDUAL = 2, PRIOR_VALUES = 10, MAX_AUTOCORRELATION = 0.7;

/* Sorts `order`, an array of indices, by their values. It is a merge sort, written out because
 * `bstore publish` would otherwise spend most of its time in the callbacks of qsort_r(). The merge
 * avoids branches, which would be mispredicted half of the time. */
static void sort_positions(const double *values, guint *order, guint *scratch, guint count) {
    guint half = count / 2;
    if (half == 0)
        return;
    sort_positions(values, order, scratch, half);
    sort_positions(values, order + half, scratch, count - half);
    memcpy(scratch, order, half * sizeof *order);
    for (guint left = 0, right = half, to = 0; left < half; to++) {
        bool takes_right = right < count && values[order[right]] < values[scratch[left]];
        order[to] = takes_right ? order[right] : scratch[left];
        right += takes_right;
        left += !takes_right;
    }
}

static void estimate_noise_and_weights(ScaledSeries *series) {
    guint count = series->count;
    for (guint i = 1; i < count; i++)
        series->sorted[i - 1] = fabs(series->values[i] - series->values[i - 1]);
    if (count > 1)
        series->noise =
            stats_select(series->sorted, count - 1, (count - 2) / 2) / MEDIAN_DIFFERENCE;

    memcpy(series->sorted, series->errors, count * sizeof(double));
    double error_limit =
        UNUSUAL_ERROR * fmax(stats_select(series->sorted, count, count / 2), series->noise);
    for (guint i = 0; i < count; i++)
        series->weights[i] = series->errors[i] > error_limit && error_limit > 0
                                 ? error_limit / series->errors[i]
                                 : 1;
}

ScaledSeries scaled_series_new(const Observation *history, guint count) {
    /* The five arrays of doubles share one allocation, which `values` owns. */
    double *buffer = g_new(double, (gsize)count * 5);
    ScaledSeries series = {.count = count,
                           .is_log = true,
                           .values = buffer,
                           .errors = buffer + count,
                           .weights = buffer + (gsize)count * 2,
                           .order = g_new(guint, count),
                           .scores = buffer + (gsize)count * 3,
                           .sorted = buffer + (gsize)count * 4};
    for (guint i = 0; i < count; i++)
        series.is_log &= history[i].value > 0;
    for (guint i = 0; i < count; i++) {
        series.values[i] = series.is_log ? log(history[i].value) : history[i].value;
        series.errors[i] = history[i].error / (series.is_log ? history[i].value : 1);
        series.order[i] = i;
    }
    sort_positions(series.values, series.order, (guint *)series.scores, count);
    estimate_noise_and_weights(&series);
    return series;
}

void scaled_series_clear(ScaledSeries *series) {
    g_free(series->values);
    g_free(series->order);
}

/* Returns the segment's indices sorted by value, in the scratch array `sorted`. A segment that is a
 * small part of the series is sorted afresh. For any other, it is faster to filter `order`. */
static const guint *positions_by_value(const ScaledSeries *series, guint first, guint end) {
    guint *positions = (guint *)series->sorted, kept = 0;
    if (end - first < series->count / 16) {
        for (guint i = first; i < end; i++)
            positions[i - first] = i;
        sort_positions(series->values, positions, positions + (end - first), end - first);
        return positions;
    }
    for (guint i = 0; i < series->count; i++) {
        positions[kept] = series->order[i];
        kept += series->order[i] - first < end - first; /* an index below `first` wraps around */
    }
    return positions;
}

void segment_score_ranks(const ScaledSeries *series, guint first, guint end) {
    const guint *positions = positions_by_value(series, first, end);
    double *scores = series->scores, sum = 0, squares = 0;
    guint count = end - first;
    /* Equal values, from `tie` up to `after`, share their mid-rank. It is doubled and centred on
     * 0. */
    for (guint tie = 0, after = 0; tie < count; tie = after) {
        while (after < count && series->values[positions[after]] == series->values[positions[tie]])
            after++;
        for (guint i = tie; i < after; i++) {
            double score = ((double)tie + after - count) * series->weights[positions[i]];
            scores[positions[i]] = score;
            sum += score;
            squares += score * score;
        }
    }
    double mean = sum / count, variance = squares / count - mean * mean;
    double scale = variance > 0 ? 1 / sqrt(variance) : 0;
    for (guint i = first; i < end; i++)
        scores[i] = (scores[i] - mean) * scale;
}

SegmentStats segment_stats(const ScaledSeries *series, guint first, guint end) {
    const guint *positions = positions_by_value(series, first, end);
    const double *values = series->values;
    guint count = end - first, last = count - 1;
    guint trimmed = count <= SHORT_SEGMENT ? last / 2 : (guint)(count * TRIMMED_SHARE);
    double precision = 0, median = values[positions[last / 2]], sum = 0;
    for (guint i = trimmed; i < count - trimmed; i++)
        sum += values[positions[i]] - median;
    for (guint i = first; i < end; i++)
        precision += 1 / (series->errors[i] * series->errors[i]);
    return (SegmentStats){
        .count = count,
        .level = median + sum / (count - 2 * trimmed),
        .deviation = stats_deviation_of_quartiles(values[positions[(last + 1) / 4]],
                                                  values[positions[last - (last + 1) / 4]]),
        .error = 1 / sqrt(precision),
        .least = values[positions[0]],
        .most = values[positions[last]]};
}

/* It is the usual factor for the mean of an autoregressive process of the first order. */
double segment_dependence(const ScaledSeries *series, guint first, guint at, guint end,
                          const SegmentStats sides[2]) {
    double squares = 0, products = 0, previous = 0;
    for (guint i = first; i < end; i++) {
        const SegmentStats *side = &sides[i < at ? 0 : 1];
        double limit = MAX_RESIDUAL * fmax(side->deviation, series->noise);
        double residual = CLAMP(series->values[i] - side->level, -limit, limit);
        squares += residual * residual;
        products += i == at ? 0 : residual * previous;
        previous = residual;
    }
    double count = end - first;
    double correlation = products > 0 ? fmin(products / squares * count / (count + PRIOR_VALUES),
                                             MAX_AUTOCORRELATION)
                                      : 0;
    return sqrt((1 + correlation) / (1 - correlation));
}

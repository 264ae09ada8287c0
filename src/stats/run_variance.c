#include "stats/run_variance.h"

#include "stats/descriptive.h"

#include <math.h>

/* With fewer differences than this, their median cannot tell a step from noise. */
enum { MIN_DIFFERENCES = 4 };

/* A difference between runs is a step if it is over this many times the median difference. For
 * normal noise, that is 4.7 standard deviations of the differences. */
static const double STEP_SIZE = 7;

/* Between undisturbed values, it is also a step if it is over so many standard deviations of the
 * typical run's rounds, and over this least size. That holds even if most differences are steps. */
static const double UNDISTURBED_STEP_SIZE = 3, LEAST_UNDISTURBED_STEP = 0.04;

/* When one revision jumps and the next jumps back, it may have met a busy machine, or been a
 * regression that was reverted. The jump counts as noise of this many median differences. */
static const double SPIKE_SIZE = 4;

/* Runs that differ by more than a factor of 2 were not built alike, whatever their revisions. */
static const double LARGEST_NOISE = G_LN2;

/* Trends, and steps too small to be found, inflate the variance about the mean more than the
 * variance that successive differences give (von Neumann's estimator). The former is therefore
 * capped at this multiple of the latter. */
static const double MAX_TREND_FACTOR = 2;

/* The runs of a series, with their values on the scale on which the variance is estimated. */
typedef struct {
    const RunSummary *summaries;
    double *values;
    guint count;
    bool is_log;
    double step_limit; /* a larger difference is a step; negative if there are too few to tell */
} RunSequence;

static double find_step_limit(const RunSequence *sequence) {
    g_autofree double *sizes = g_new(double, sequence->count);
    guint count = 0;
    for (guint i = 1; i < sequence->count; i++)
        if (sequence->summaries[i].code != CODE_UNDER_TEST)
            sizes[count++] = fabs(sequence->values[i] - sequence->values[i - 1]);
    if (count < MIN_DIFFERENCES)
        return -1;
    return STEP_SIZE * stats_select(sizes, count, (count - 1) / 2);
}

/* Whether a revision's only run jumps by a step, and the next revision jumps most of the way
 * back. */
static bool is_spike(const RunSequence *sequence, guint at) {
    if (sequence->summaries[at].code != CODE_OTHER ||
        sequence->summaries[at + 1].code != CODE_OTHER)
        return false;
    const double *values = sequence->values;
    double out = values[at] - values[at - 1], back = values[at + 1] - values[at];
    return fmax(fabs(out), fabs(back)) > sequence->step_limit &&
           fabs(out + back) < fmin(fabs(out), fabs(back));
}

static void flatten_spikes(RunSequence *sequence) {
    if (sequence->step_limit < 0)
        return;
    double *values = sequence->values;
    double height = sequence->step_limit / STEP_SIZE * SPIKE_SIZE;
    for (guint at = 1; at + 1 < sequence->count; at++)
        if (is_spike(sequence, at))
            values[at] = (values[at - 1] + values[at + 1]) / 2 +
                         copysign(height, values[at] - values[at - 1]);
}

/* Whether the difference between this run and the one before may be real, and so is no noise. */
static bool starts_segment(const RunSequence *sequence, guint at) {
    double difference = fabs(sequence->values[at] - sequence->values[at - 1]);
    switch (sequence->summaries[at].code) {
    case CODE_SAME:
        return sequence->is_log && difference > LARGEST_NOISE;
    case CODE_OTHER:
        return difference > sequence->step_limit;
    default:
        return true;
    }
}

double summary_interval_width(const Summary *summary) {
    return summary->low > 0 && summary->high > summary->low ? log(summary->high / summary->low) : 0;
}

static void describe_typical_run(const RunSequence *sequence, RunVariance *run_variance) {
    g_autofree double *variances = g_new(double, sequence->count),
                      *rounds = g_new(double, sequence->count),
                      *widths = g_new(double, sequence->count);
    for (guint i = 0; i < sequence->count; i++) {
        const Summary *summary = &sequence->summaries[i].summary;
        variances[i] = fmax((sequence->is_log ? summary->log : summary->linear).variance, 0);
        rounds[i] = summary->rounds;
        widths[i] = summary_interval_width(summary);
    }
    run_variance->round_variance = stats_select_median(variances, sequence->count);
    run_variance->rounds = stats_select_median(rounds, sequence->count);
    run_variance->interval_width = stats_select_median(widths, sequence->count);
}

RunVariance run_variance_estimate(const RunSummary *summaries, guint count, bool is_undisturbed) {
    if (count == 0)
        return (RunVariance){0};
    g_autofree double *values = g_new(double, count);
    RunSequence sequence = {
        .summaries = summaries, .values = values, .count = count, .is_log = true};
    for (guint i = 0; i < count; i++)
        sequence.is_log &=
            isfinite(summaries[i].summary.log.mean) && summaries[i].summary.value > 0;
    for (guint i = 0; i < count; i++)
        values[i] = sequence.is_log ? log(summaries[i].summary.value) : summaries[i].summary.value;
    RunVariance run_variance = {.is_log = sequence.is_log};
    describe_typical_run(&sequence, &run_variance);
    sequence.step_limit = find_step_limit(&sequence);
    if (is_undisturbed && sequence.is_log)
        sequence.step_limit = fmin(sequence.step_limit,
                                   fmax(UNDISTURBED_STEP_SIZE * sqrt(run_variance.round_variance),
                                        LEAST_UNDISTURBED_STEP));
    else
        flatten_spikes(&sequence);

    /* Pool the sums of squares of the segments between the steps. */
    double about_mean = 0, successive = 0;
    guint df = 0;
    for (guint first = 0, end = 1; first < count; first = end++) {
        for (; end < count && !starts_segment(&sequence, end); end++)
            successive += pow(values[end] - values[end - 1], 2) / 2;
        if (end - first > 1)
            about_mean += stats_moments(values + first, end - first).variance * (end - first - 1);
        df += end - first - 1;
    }
    if (df == 0)
        return (RunVariance){0};
    run_variance.variance = fmin(about_mean, MAX_TREND_FACTOR * successive) / df;
    run_variance.df = df;
    return run_variance;
}

RunVariance run_variance_on_scale(const RunVariance *run_variance, bool is_log, double value) {
    if (run_variance->df == 0 || run_variance->is_log == is_log)
        return *run_variance;
    double factor = is_log ? 1 / (value * value) : value * value;
    return (RunVariance){.variance = run_variance->variance * factor,
                         .df = run_variance->df,
                         .round_variance = run_variance->round_variance * factor,
                         .rounds = run_variance->rounds,
                         .interval_width = run_variance->interval_width,
                         .is_log = is_log};
}

/* More rounds reduce only the part of the variance that the variance between rounds explains. */
double run_variance_expected(const RunVariance *run_variance, double rounds) {
    if (run_variance->df == 0)
        return 0;
    double explained =
        fmin(run_variance->round_variance / run_variance->rounds, run_variance->variance);
    return run_variance->variance - explained + explained * run_variance->rounds / rounds;
}

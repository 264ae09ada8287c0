#include "stats/run_variance.h"

#include "stats/descriptive.h"

#include <math.h>

/* With fewer differences than this, their median cannot tell a step from noise. */
enum { MIN_DIFFERENCES = 4 };

/* A step is over this many median differences, which is 4.7 of their standard deviations. */
static const double STEP_SIZE = 7;

/* A lone revision that is off by a step may have met a busy machine, or been a regression that was
 * taken back. It counts as noise of this many median differences. */
static const double SPIKE_SIZE = 4;

/* Runs that differ by more than a factor of 2 were not built alike, whatever their revisions. */
static const double LARGEST_NOISE = G_LN2;

/* Steps too small to be found, and trends, add more to the variance about the mean than to that of
 * successive differences. The first may be this many times the second. */
static const double MAX_TREND_FACTOR = 2;

typedef struct {
    const RunSummary *summaries;
    double *values;
    guint count;
    bool is_log;
    double step_limit; /* of a difference that is no step; negative when there is no telling */
} RunSequence;

static double find_step_limit(const RunSequence *sequence) {
    g_autofree double *sizes = g_new(double, sequence->count);
    guint count = 0;
    for (guint i = 1; i < sequence->count; i++)
        if (sequence->summaries[i].code != CODE_UNDER_TEST)
            sizes[count++] = fabs(sequence->values[i] - sequence->values[i - 1]);
    if (count < MIN_DIFFERENCES)
        return -1;
    stats_sort(sizes, count);
    return STEP_SIZE * sizes[(count - 1) / 2];
}

static void flatten_spikes(RunSequence *sequence) {
    double *values = sequence->values;
    for (guint at = 1; sequence->step_limit >= 0 && at + 1 < sequence->count; at++) {
        double out = values[at] - values[at - 1], back = values[at + 1] - values[at];
        if (sequence->summaries[at].code == CODE_OTHER &&
            sequence->summaries[at + 1].code == CODE_OTHER &&
            fmax(fabs(out), fabs(back)) > sequence->step_limit &&
            fabs(out + back) < fmin(fabs(out), fabs(back)))
            values[at] = (values[at - 1] + values[at + 1]) / 2 +
                         copysign(sequence->step_limit / STEP_SIZE * SPIKE_SIZE, out);
    }
}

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

static void describe_typical_run(const RunSequence *sequence, RunVariance *run_variance) {
    g_autofree double *variances = g_new(double, sequence->count),
                      *rounds = g_new(double, sequence->count);
    for (guint i = 0; i < sequence->count; i++) {
        const Summary *summary = &sequence->summaries[i].summary;
        variances[i] = fmax((sequence->is_log ? summary->log : summary->linear).variance, 0);
        rounds[i] = summary->rounds;
    }
    run_variance->round_variance = stats_median(variances, sequence->count);
    run_variance->rounds = stats_median(rounds, sequence->count);
}

RunVariance run_variance_estimate(const RunSummary *summaries, guint count) {
    g_autofree double *values = g_new(double, count);
    RunSequence sequence = {
        .summaries = summaries, .values = values, .count = count, .is_log = true};
    for (guint i = 0; i < count; i++)
        sequence.is_log &=
            isfinite(summaries[i].summary.log.mean) && summaries[i].summary.value > 0;
    for (guint i = 0; i < count; i++)
        values[i] = sequence.is_log ? log(summaries[i].summary.value) : summaries[i].summary.value;
    sequence.step_limit = find_step_limit(&sequence);
    flatten_spikes(&sequence);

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
    RunVariance run_variance = {.variance = fmin(about_mean, MAX_TREND_FACTOR * successive) / df,
                                .df = df,
                                .is_log = sequence.is_log};
    describe_typical_run(&sequence, &run_variance);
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
                         .is_log = is_log};
}

/* More rounds lessen only the part that rounds explain. */
double run_variance_expected(const RunVariance *run_variance, double rounds) {
    if (run_variance->df == 0)
        return 0;
    double explained =
        fmin(run_variance->round_variance / run_variance->rounds, run_variance->variance);
    return run_variance->variance - explained + explained * run_variance->rounds / rounds;
}

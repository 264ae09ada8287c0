#include "stats/run_variance.h"

#include "stats/summary.h"

#include <math.h>

/* With fewer differences than this, their median cannot tell a step from noise. */
enum { LEAST_DIFFERENCES = 4 };

/* A step is over this many median differences, which is 4.7 of their standard deviations. */
static const double STEP_SIZE = 7;

/* A lone revision that is off by a step may have met a busy machine, or been a regression that was
 * taken back. It counts as noise of this many median differences. */
static const double SPIKE_SIZE = 4;

/* Runs that differ by more than a factor of 2 were not built alike, whatever their revisions. */
static const double LARGEST_NOISE = G_LN2;

/* Steps too small to be found, and trends, add more to the variance about the mean than to that of
 * successive differences. The first may be this many times the second. */
static const double MOST_TREND = 2;

typedef struct {
    const Level *levels;
    double *values;
    guint count;
    bool is_log;
    double limit; /* of a difference that is no step; negative when there is no telling */
} Course;

static double step_limit(const Course *course) {
    g_autofree double *sizes = g_new(double, course->count);
    guint count = 0;
    for (guint i = 1; i < course->count; i++)
        if (course->levels[i].code != CODE_ON_TRIAL)
            sizes[count++] = fabs(course->values[i] - course->values[i - 1]);
    if (count < LEAST_DIFFERENCES)
        return -1;
    stats_sort(sizes, count);
    return STEP_SIZE * sizes[(count - 1) / 2];
}

static void flatten_spikes(Course *course) {
    double *values = course->values;
    for (guint at = 1; course->limit >= 0 && at + 1 < course->count; at++) {
        double out = values[at] - values[at - 1], back = values[at + 1] - values[at];
        if (course->levels[at].code == CODE_OTHER && course->levels[at + 1].code == CODE_OTHER &&
            fmax(fabs(out), fabs(back)) > course->limit &&
            fabs(out + back) < fmin(fabs(out), fabs(back)))
            values[at] = (values[at - 1] + values[at + 1]) / 2 +
                         copysign(course->limit / STEP_SIZE * SPIKE_SIZE, out);
    }
}

static bool starts_stretch(const Course *course, guint at) {
    double difference = fabs(course->values[at] - course->values[at - 1]);
    switch (course->levels[at].code) {
    case CODE_SAME:
        return course->is_log && difference > LARGEST_NOISE;
    case CODE_OTHER:
        return difference > course->limit;
    default:
        return true;
    }
}

static void describe_typical_run(const Course *course, Spread *spread) {
    g_autofree double *variances = g_new(double, course->count),
                      *rounds = g_new(double, course->count);
    for (guint i = 0; i < course->count; i++) {
        const Summary *summary = &course->levels[i].summary;
        variances[i] = fmax((course->is_log ? summary->log : summary->linear).variance, 0);
        rounds[i] = summary->rounds;
    }
    spread->round_variance = stats_median(variances, course->count);
    spread->rounds = stats_median(rounds, course->count);
}

Spread spread_of_levels(const Level *levels, guint count) {
    g_autofree double *values = g_new(double, count);
    Course course = {levels, values, count, .is_log = true};
    for (guint i = 0; i < count; i++)
        course.is_log &= isfinite(levels[i].summary.log.mean) && levels[i].summary.value > 0;
    for (guint i = 0; i < count; i++)
        values[i] = course.is_log ? log(levels[i].summary.value) : levels[i].summary.value;
    course.limit = step_limit(&course);
    flatten_spikes(&course);

    double about_mean = 0, successive = 0;
    guint freedom = 0;
    for (guint first = 0, end = 1; first < count; first = end++) {
        for (; end < count && !starts_stretch(&course, end); end++)
            successive += pow(values[end] - values[end - 1], 2) / 2;
        if (end - first > 1)
            about_mean += stats_moments(values + first, end - first).variance * (end - first - 1);
        freedom += end - first - 1;
    }
    if (freedom == 0)
        return (Spread){0};
    Spread spread = {fmin(about_mean, MOST_TREND * successive) / freedom, freedom,
                     .is_log = course.is_log};
    describe_typical_run(&course, &spread);
    return spread;
}

Spread spread_on_scale(const Spread *spread, bool is_log, double value) {
    if (spread->freedom == 0 || spread->is_log == is_log)
        return *spread;
    double factor = is_log ? 1 / (value * value) : value * value;
    return (Spread){spread->variance * factor, spread->freedom, spread->round_variance * factor,
                    spread->rounds, is_log};
}

/* More rounds lessen only the part that rounds explain. */
double spread_expect(const Spread *spread, double rounds) {
    if (spread->freedom == 0)
        return 0;
    double explained = fmin(spread->round_variance / spread->rounds, spread->variance);
    return spread->variance - explained + explained * spread->rounds / rounds;
}

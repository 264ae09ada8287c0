#include "stats/spread.h"

#include "stats/summary.h"

#include <math.h>

/* With fewer differences than this, their median cannot tell a step from noise. */
enum { LEAST_DIFFERENCES = 4 };

/* A step is over this many median differences, which is 4.7 of their standard deviations. */
static const double STEP_SIZE = 7;

/* A whole run that is off by more than a factor of 2 is put down to its code. */
static const double LARGEST_SPIKE = G_LN2;

/* Steps too small to be found, and trends, add more to the variance about the mean than to that of
 * successive differences. The first may be this many times the second. */
static const double MOST_TREND = 2;

typedef struct {
    const Level *levels;
    double *means;
    guint count;
    bool is_log;
    double limit; /* of a difference that is no step; negative when there is no telling */
} Course;

static double step_limit(const Course *course) {
    g_autofree double *sizes = g_new(double, course->count);
    guint count = 0;
    for (guint i = 1; i < course->count; i++)
        if (course->levels[i].code != CODE_ON_TRIAL)
            sizes[count++] = fabs(course->means[i] - course->means[i - 1]);
    if (count < LEAST_DIFFERENCES)
        return -1;
    stats_sort(sizes, count);
    return STEP_SIZE * sizes[(count - 1) / 2];
}

/* One run that leaves the level of its neighbours, as on a machine that was busy throughout. */
static bool is_spike(const Course *course, guint at) {
    if (course->limit < 0 || at == 0 || at + 1 == course->count ||
        course->levels[at].code == CODE_ON_TRIAL || course->levels[at + 1].code == CODE_ON_TRIAL)
        return false;
    double out = course->means[at] - course->means[at - 1];
    double back = course->means[at + 1] - course->means[at];
    return fabs(out + back) < fmin(fabs(out), fabs(back)) &&
           (!course->is_log || fabs(out) <= LARGEST_SPIKE);
}

static bool starts_stretch(const Course *course, guint at) {
    Code code = course->levels[at].code;
    if (code != CODE_OTHER)
        return code == CODE_ON_TRIAL;
    return fabs(course->means[at] - course->means[at - 1]) > course->limit &&
           !is_spike(course, at) && !is_spike(course, at - 1);
}

/* The part of a run's variance that its own rounds explain, for the typical run. */
static double within_runs(const Course *course) {
    g_autofree double *variances = g_new(double, course->count);
    for (guint i = 0; i < course->count; i++) {
        const Summary *summary = &course->levels[i].summary;
        double variance = (course->is_log ? summary->log : summary->linear).variance;
        variances[i] = isnan(variance) ? 0 : variance / summary->rounds;
    }
    return stats_median(variances, course->count);
}

Spread spread_of_levels(const Level *levels, guint count) {
    g_autofree double *means = g_new(double, count);
    Course course = {levels, means, count, .is_log = true};
    for (guint i = 0; i < count; i++)
        course.is_log &= isfinite(levels[i].summary.log.mean);
    for (guint i = 0; i < count; i++)
        means[i] = (course.is_log ? levels[i].summary.log : levels[i].summary.linear).mean;
    course.limit = step_limit(&course);

    double about_mean = 0, successive = 0;
    guint freedom = 0;
    for (guint first = 0, end = 1; first < count; first = end++) {
        for (; end < count && !starts_stretch(&course, end); end++)
            successive += pow(means[end] - means[end - 1], 2) / 2;
        if (end - first > 1)
            about_mean += stats_moments(means + first, end - first).variance * (end - first - 1);
        freedom += end - first - 1;
    }
    if (freedom == 0)
        return (Spread){0};
    double variance = fmin(about_mean, MOST_TREND * successive) / freedom;
    return (Spread){fmax(variance - within_runs(&course), 0), freedom, course.is_log};
}

double spread_variance(const Spread *spread, bool is_log, double value) {
    if (spread->variance == 0 || spread->is_log == is_log)
        return spread->variance;
    return is_log ? spread->variance / (value * value) : spread->variance * value * value;
}

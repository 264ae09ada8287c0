#include "stats/shifted_steps.h"

#include "stats/descriptive.h"
#include "stats/run_shift.h"

#include <math.h>

/* While the shifts are estimated, a step counts from this size. */
static const double LEAST_STEP = 0.01;

/* The shifts are used if they leave at most this share of the noise. */
static const double MAX_REMAINING_NOISE = 0.7;

/* When many series change at once, the shifts take up some of that, and make the others seem to
 * move the other way. So a step must be this many times the noise that remains, and the values
 * themselves must have moved its way by this many standard errors. */
static const double MIN_STEP_OVER_NOISE = 1.5, MIN_UNSHIFTED_ERRORS = 1.3;

static double median_of(const Observation *history, guint first, guint end) {
    g_autofree double *values = g_new(double, end - first);
    for (guint i = first; i < end; i++)
        values[i - first] = history[i].value;
    return stats_select_median(values, end - first);
}

/* `values` are logarithms, or NaN. It finds their steps, and subtracts the level of each segment.
 */
static void subtract_levels(double *values, guint count) {
    g_autofree Observation *known = g_new0(Observation, count);
    g_autofree guint *runs = g_new0(guint, count);
    guint known_count = 0;
    for (guint run = 0; run < count; run++) {
        if (isnan(values[run]))
            continue;
        known[known_count].value = exp(values[run]);
        runs[known_count++] = run;
    }
    if (known_count == 0)
        return;

    g_autoptr(GArray) steps =
        steps_find(known, known_count, &(Sensitivity){.threshold = LEAST_STEP});
    for (guint i = 0, first = 0; i <= steps->len; i++) {
        guint end = i < steps->len ? g_array_index(steps, Step, i).at : known_count;
        double level = log(median_of(known, first, end));
        for (; first < end; first++)
            values[runs[first]] -= level;
    }
}

/* Returns rough shifts, each from the changes since the series' previous values. A step of one
 * series is only one of its changes, and so plays no part in them, but their errors add up. */
static double *chain_changes(const RunTable *table) {
    double *shifts = g_new(double, table->run_count), sum = 0;
    g_autofree double *changes = g_new(double, table->series_count),
                      *latest = g_new(double, table->series_count);
    for (guint series = 0; series < table->series_count; series++)
        latest[series] = NAN;
    for (guint run = 0; run < table->run_count; run++) {
        guint count = 0;
        for (guint series = 0; series < table->series_count; series++) {
            double value = run_table_series(table, series)[run];
            if (!isnan(value - latest[series]))
                changes[count++] = value - latest[series];
        }
        sum = count > 0 ? stats_select_median(changes, count) : sum;
        shifts[run] = sum;
        for (guint series = 0; series < table->series_count; series++)
            if (!isnan(run_table_series(table, series)[run]))
                latest[series] = run_table_series(table, series)[run] - sum;
    }
    return shifts;
}

/* The rough shifts let the steps of each series be found. What the series have in common without
 * those steps then corrects the shifts. */
double *shifts_estimate_noise(const RunTable *table) {
    double *shifts = chain_changes(table);
    g_autofree double *values = g_new(double, (gsize)table->series_count * table->run_count);
    RunTable residuals = *table;
    residuals.values = values;
    for (guint series = 0; series < table->series_count; series++) {
        double *own = run_table_series(&residuals, series);
        for (guint run = 0; run < table->run_count; run++)
            own[run] = run_table_series(table, series)[run] - shifts[run];
        subtract_levels(own, table->run_count);
    }
    g_autofree double *corrections = run_shift_estimate(&residuals);
    for (guint run = 0; run < table->run_count; run++)
        shifts[run] += corrections[run];
    subtract_levels(shifts, table->run_count);
    return shifts;
}

/* Returns the root mean square of the successive differences, with the largest quarter capped. */
static double noise_of(const double *values, guint count) {
    g_autofree double *sizes = g_new(double, count - 1);
    for (guint i = 1; i < count; i++)
        sizes[i - 1] = fabs(values[i] - values[i - 1]);
    double limit = stats_select(sizes, count - 1, (count - 1) * 3 / 4), squares = 0;
    for (guint i = 0; i < count - 1; i++)
        squares += pow(fmin(sizes[i], limit), 2);
    return sqrt(squares / (count - 1));
}

/* Returns the history without the shifts, or NULL if that does not help. Sets `*remaining` to its
 * noise. */
static Observation *remove_shifts(const Observation *history, const double *shifts, guint count,
                                  double *remaining) {
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        if (!(history[i].value > 0))
            return NULL;
        values[i] = log(history[i].value);
    }
    double noise = noise_of(values, count), loading = run_shift_loading(values, shifts, count);
    for (guint i = 0; i < count; i++)
        values[i] -= isnan(shifts[i]) ? 0 : loading * shifts[i];
    *remaining = noise_of(values, count);
    if (*remaining >= MAX_REMAINING_NOISE * noise)
        return NULL;

    Observation *steadier = g_new(Observation, count);
    for (guint i = 0; i < count; i++)
        steadier[i] = (Observation){.value = exp(values[i]), .error = history[i].error};
    return steadier;
}

static Moments log_moments_of(const Observation *history, guint count) {
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++)
        values[i] = log(history[i].value);
    return stats_moments(values, count);
}

static bool shows_without_shifts(const Observation *history, const Step *step) {
    const Moments before = log_moments_of(history + step->at - step->counts[0], step->counts[0]);
    const Moments after = log_moments_of(history + step->at, step->counts[1]);
    double error = sqrt(before.variance / step->counts[0] + after.variance / step->counts[1]);
    return copysign(1, step->after - step->before) * (after.mean - before.mean) >
           MIN_UNSHIFTED_ERRORS * error;
}

GArray *steps_find_with_shifts(const Observation *history, const double *shifts, guint count,
                               const Sensitivity *sensitivity) {
    enum { MIN_COUNT = 8 };
    double noise = 0;
    g_autofree Observation *steadier =
        count >= MIN_COUNT ? remove_shifts(history, shifts, count, &noise) : NULL;
    if (!steadier)
        return steps_find(history, count, sensitivity);

    Sensitivity own = *sensitivity;
    own.threshold = fmax(own.threshold, expm1(MIN_STEP_OVER_NOISE * noise));
    GArray *steps = steps_find(steadier, count, &own);
    for (guint i = steps->len; i-- > 0;) {
        const Step *step = &g_array_index(steps, Step, i);
        if (!shows_without_shifts(history, step))
            g_array_remove_index(steps, i);
    }
    return steps;
}

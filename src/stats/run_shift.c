#include "stats/run_shift.h"

#include "stats/descriptive.h"

#include <math.h>

/* The fewest series whose median is a shift, and the fewest earlier runs that must have one. */
enum { MIN_SERIES = 10, MIN_RUNS = 6 };

/* The usual shift is the median of so many of the latest earlier runs. A run under test may lie so
 * many standard deviations from it. */
enum { USUAL_RUNS = 5 };
static const double MAX_DEVIATIONS = 2;

/* A change of the shift counts as at most this many times the median one, since it may be real. */
static const double MAX_MOVE = 4;

/* A series follows the shift by a factor from 0 to this. The factor is drawn towards 1, as if by
 * earlier moves with this sum of squares that it had followed exactly. */
static const double MAX_LOADING = 2, PRIOR_SQUARES = 0.001;

/* Returns the median of the values that are not NaN, or NaN if there are fewer than `least`. */
static double median_of_known(const double *values, guint count, guint least) {
    g_autofree double *known = g_new(double, count);
    guint kept = 0;
    for (guint i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[kept++] = values[i];
    return kept >= least ? stats_select_median(known, kept) : NAN;
}

double *run_shift_estimate(const RunTable *table) {
    g_autofree double *levels = g_new(double, table->series_count);
    for (guint series = 0; series < table->series_count; series++)
        levels[series] = median_of_known(run_table_series(table, series), table->earlier_count, 1);

    double *shifts = g_new(double, table->run_count);
    g_autofree double *distances = g_new(double, table->series_count);
    for (guint run = 0; run < table->run_count; run++) {
        for (guint series = 0; series < table->series_count; series++)
            distances[series] = run_table_series(table, series)[run] - levels[series];
        shifts[run] = median_of_known(distances, table->series_count, MIN_SERIES);
    }
    return shifts;
}

/* Von Neumann's estimator, from successive differences. */
static double deviation_of(const double *shifts, guint count) {
    g_autofree double *moves = g_new(double, count - 1);
    for (guint i = 1; i < count; i++)
        moves[i - 1] = fabs(shifts[i] - shifts[i - 1]);
    double limit = MAX_MOVE * stats_select_median(moves, count - 1), squares = 0;
    for (guint i = 0; i < count - 1; i++)
        squares += pow(fmin(moves[i], limit), 2);
    return sqrt(squares / (count - 1) / 2);
}

/* Regresses the moves of a series in the earlier runs on those of the shift. */
double run_shift_loading(const double *values, const double *shifts, guint count) {
    double products = PRIOR_SQUARES, squares = PRIOR_SQUARES;
    int previous = -1;
    for (guint run = 0; run < count; run++) {
        if (isnan(values[run]) || isnan(shifts[run]))
            continue;
        if (previous >= 0) {
            double move = shifts[run] - shifts[previous];
            products += move * (values[run] - values[previous]);
            squares += move * move;
        }
        previous = (int)run;
    }
    return CLAMP(products / squares, 0, MAX_LOADING);
}

double run_shift_remove(RunTable *table) {
    if (table->series_count < MIN_SERIES || table->earlier_count < MIN_RUNS)
        return NAN;
    g_autofree double *shifts = run_shift_estimate(table);
    g_autofree double *earlier = g_new(double, table->earlier_count);
    guint count = 0;
    for (guint run = 0; run < table->earlier_count; run++)
        if (!isnan(shifts[run]))
            earlier[count++] = shifts[run];
    if (count < MIN_RUNS)
        return NAN;

    double deviation = deviation_of(earlier, count), reach = MAX_DEVIATIONS * deviation;
    double usual = stats_select_median(earlier + count - USUAL_RUNS, USUAL_RUNS);
    for (guint run = table->earlier_count; run < table->run_count; run++)
        shifts[run] = isnan(shifts[run]) ? usual : CLAMP(shifts[run], usual - reach, usual + reach);

    for (guint series = 0; series < table->series_count; series++) {
        double *values = run_table_series(table, series);
        double loading = run_shift_loading(values, shifts, table->earlier_count);
        for (guint run = 0; run < table->run_count; run++)
            values[run] -= loading * (isnan(shifts[run]) ? usual : shifts[run]);
    }
    return deviation;
}

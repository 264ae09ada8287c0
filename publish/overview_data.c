#include "publish/overview_data.h"

#include "publish/redact.h"
#include "stats/summary.h"

#include <math.h>

/* A sparkline is a letter for each height, or one of two marks. */
enum { SPARK_LENGTH = 32, SPARK_HEIGHTS = 'Z' - 'A', SPARK_FAILURE = '!', SPARK_GAP = '-' };

/* A sparkline spans at least this part of its values, so that a steady series looks so. */
static const double LEAST_SPAN = 0.3;

void overview_put_step(cJSON *array, const ChangePoint *change_point) {
    const Step *step = &change_point->step;
    put_number(array, change_point->commit_index);
    put_number(array, change_point->previous_index);
    put_number(array, change_point->is_regression);
    put_text(array, STEP_STATUS_NAMES[change_point->status]);
    const double numbers[] = {step->before, step->after, step->low, step->high};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
        put_rounded(array, numbers[i]);
}

static GPtrArray *points_on(const Timeline *timeline, const Series *series, guint branch) {
    GPtrArray *points = g_ptr_array_sized_new(series->points->len);
    for (guint i = 0; i < series->points->len; i++)
        if (timeline_is_on_branch(timeline, series_point(series, i)->commit_index, branch))
            g_ptr_array_add(points, (void *)series_point(series, i));
    return points;
}

/* The latest that the branch has of its own. */
static const Point *last_on(const Timeline *timeline, const Series *series, guint branch) {
    for (guint i = series->points->len; i-- > 0;)
        if (timeline_commit(timeline, series_point(series, i)->commit_index)->branch == branch)
            return series_point(series, i);
    return NULL;
}

static void put_spark(cJSON *row, const GPtrArray *points) {
    guint length = MIN(points->len, SPARK_LENGTH);
    double levels[SPARK_LENGTH], least = INFINITY, most = -INFINITY;
    char spark[SPARK_LENGTH + 1] = {0};
    g_autofree double *values = g_new(double, points->len);
    for (guint bucket = 0; bucket < length; bucket++) {
        guint count = 0;
        spark[bucket] = SPARK_GAP;
        for (guint i = bucket * points->len / length; i < (bucket + 1) * points->len / length;
             i++) {
            const Point *point = points->pdata[i];
            if (isfinite(point->value))
                values[count++] = point->value;
            else if (status_is_failure(point->state->status))
                spark[bucket] = SPARK_FAILURE;
        }
        levels[bucket] = count > 0 ? stats_median(values, count) : NAN;
        least = fmin(least, levels[bucket]);
        most = fmax(most, levels[bucket]);
    }
    double middle = (least + most) / 2,
           span = fmax(fmax(most - least, LEAST_SPAN * fabs(middle)), G_MINDOUBLE);
    for (guint bucket = 0; bucket < length; bucket++)
        if (!isnan(levels[bucket]))
            spark[bucket] =
                (char)('A' + lround(((levels[bucket] - middle) / span + 0.5) * SPARK_HEIGHTS));
    put_text(row, spark);
}

static void put_row(cJSON *row, const SiteWriter *writer, const Series *series,
                    const GArray *change_points, guint branch) {
    g_autoptr(GPtrArray) points = points_on(writer->timeline, series, branch);
    const Point *last = points->pdata[points->len - 1];
    cJSON_AddItemToArray(row, cell_params_json(series->cell));
    put_number(row, series->context);
    put_text(row, series->series_key->metric.name);
    put_text(row, series->series_key->metric.unit);
    put_number(row, last->commit_index);
    put_rounded(row, last->value);
    put_text(row, STATUS_NAMES[last->state->status]);
    put_text(row, writer->redacts ? redact_reason(last->state) : last->state->reason);
    put_number(row, last->state->qualification == QUALIFICATION_UNQUALIFIED);
    put_spark(row, points);
    const ChangePoint *latest = NULL;
    for (guint i = 0; i < change_points->len; i++) {
        const ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
        if (timeline_is_on_branch(writer->timeline, change_point->commit_index, branch) &&
            (!latest || change_point->commit_index > latest->commit_index))
            latest = change_point;
    }
    if (latest)
        overview_put_step(put_array(row), latest);
}

/* A cell's latest commit tells whether it has values, and that goes for all of its metrics. */
static void put_rows(cJSON *rows, const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *change_points, guint branch) {
    g_autoptr(GHashTable) latest =
        g_hash_table_new(NULL, NULL); /* a cell's time -> its latest Point */
    EACH(const Series, series, benchmark_series->series) {
        const Point *last = last_on(writer->timeline, series, branch),
                    *known = g_hash_table_lookup(latest, series->status_series);
        if (series->status_series && last && (!known || last->commit_index > known->commit_index))
            g_hash_table_insert(latest, (void *)series->status_series, (void *)last);
    }
    for (guint i = 0; i < benchmark_series->series->len; i++) {
        const Series *series = benchmark_series->series->pdata[i];
        const Point *last = last_on(writer->timeline, series, branch),
                    *cell = g_hash_table_lookup(latest, series->status_series);
        if (!last || series->series_key->metric.role != ROLE_PRIMARY)
            continue;
        if (!cell || cell->commit_index == last->commit_index ||
            (cell->state->status == STATUS_OK && last->state->status == STATUS_OK))
            put_row(put_array(rows), writer, series, change_points->pdata[i], branch);
    }
}

cJSON *overview_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *change_points) {
    cJSON *branches = cJSON_CreateArray();
    for (guint branch = 0; branch < writer->timeline->branches->len; branch++)
        put_rows(put_array(branches), writer, benchmark_series, change_points, branch);
    return branches;
}

#include "publish/overview_data.h"

#include "history/change_points.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "model/results.h"
#include "publish/data_file.h"
#include "publish/redact.h"
#include "publish/regression_data.h"
#include "stats/summary.h"

#include <math.h>

/* Sparklines */

/* A sparkline is a text with a character for each bucket of consecutive points. That is a letter
 * for the height of the bucket's median, or a mark if the bucket has no value. */
enum {
    SPARK_LENGTH = 32,
    SPARK_LOWEST = 'A',
    SPARK_HIGHEST = 'Z',
    SPARK_FAILURE = '!',
    SPARK_GAP = '-'
};

/* The full height of a sparkline is at least this fraction of its middle value, so that the noise
 * of a steady series is not blown up to look like a change. */
static const double LEAST_SPAN = 0.3;

typedef struct {
    double median; /* NaN if no point has a value */
    bool has_failure;
} Bucket;

/* Sums up the points from `start` up to `end`. `values` is scratch space for that many numbers.
 * Points with another basis than `basis` count as gaps. */
static Bucket fill_bucket(const GPtrArray *points, guint start, guint end, Evidence basis,
                          double *values) {
    Bucket bucket = {.median = NAN};
    guint count = 0;
    for (guint i = start; i < end; i++) {
        const Point *point = points->pdata[i];
        if (isfinite(point->value) && point->basis == basis)
            values[count++] = point->value;
        else if (isnan(point->value) && status_is_failure(point->state->status))
            bucket.has_failure = true;
    }
    if (count > 0)
        bucket.median = stats_median(values, count);
    return bucket;
}

static char bucket_character(Bucket bucket, double middle, double span) {
    if (isnan(bucket.median))
        return bucket.has_failure ? SPARK_FAILURE : SPARK_GAP;
    double height = (bucket.median - middle) / span + 0.5; /* from 0 to 1 */
    return (char)(SPARK_LOWEST + lround(height * (SPARK_HIGHEST - SPARK_LOWEST)));
}

static Evidence latest_basis(const GPtrArray *points) {
    Evidence basis = EVIDENCE_PLAIN;
    EACH(const Point, point, points)
        if (isfinite(point->value))
            basis = point->basis;
    return basis;
}

static void append_sparkline(cJSON *row, const GPtrArray *points) {
    guint length = MIN(points->len, SPARK_LENGTH);
    g_autofree double *values = g_new(double, points->len);
    Evidence basis = latest_basis(points);
    Bucket buckets[SPARK_LENGTH];
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < length; i++) {
        guint start = i * points->len / length;
        guint end = (i + 1) * points->len / length;
        buckets[i] = fill_bucket(points, start, end, basis, values);
        least = fmin(least, buckets[i].median); /* fmin() and fmax() ignore a NaN */
        most = fmax(most, buckets[i].median);
    }

    double middle = (least + most) / 2;
    double least_span = fmax(LEAST_SPAN * fabs(middle), G_MINDOUBLE);
    double span = fmax(most - least, least_span);
    char sparkline[SPARK_LENGTH + 1] = {0};
    for (guint i = 0; i < length; i++)
        sparkline[i] = bucket_character(buckets[i], middle, span);
    append_text(row, sparkline);
}

/* Rows */

/* Lends the points in a branch's history, including those from before its fork. */
static GPtrArray *points_on_branch(const Timeline *timeline, const Series *series, guint branch) {
    GPtrArray *points = g_ptr_array_sized_new(series->points->len);
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = series_point(series, i);
        if (timeline_is_on_branch(timeline, point->commit_index, branch))
            g_ptr_array_add(points, (void *)point);
    }
    return points;
}

/* Returns the last point at one of the branch's own commits, or NULL if there is none. */
static const Point *last_own_point(const Timeline *timeline, const Series *series, guint branch) {
    for (guint i = series->points->len; i-- > 0;) {
        const Point *point = series_point(series, i);
        if (timeline_commit(timeline, point->commit_index)->branch == branch)
            return point;
    }
    return NULL;
}

/* Returns the last change point in a branch's history, or NULL if there is none. */
static const ChangePoint *last_change_point(const Timeline *timeline, const GArray *change_points,
                                            guint branch) {
    const ChangePoint *last = NULL;
    for (guint i = 0; i < change_points->len; i++) {
        const ChangePoint *change_point = &g_array_index(change_points, ChangePoint, i);
        if (!timeline_is_on_branch(timeline, change_point->commit_index, branch))
            continue;
        if (!last || change_point->commit_index > last->commit_index)
            last = change_point;
    }
    return last;
}

/* Appends a PackedLatestResult. The series must have a point on the branch. */
static void append_row(cJSON *rows, const SiteWriter *writer, const Series *series,
                       const GArray *change_points, guint branch) {
    g_autoptr(GPtrArray) points = points_on_branch(writer->timeline, series, branch);
    const Point *last = points->pdata[points->len - 1];
    cJSON *row = append_array(rows);
    cJSON_AddItemToArray(row, cell_params_json(series->cell));
    append_number(row, series->context);
    append_text(row, series->key->metric.name);
    append_text(row, series->key->metric.unit);
    append_number(row, last->commit_index);
    append_rounded(row, last->value);
    append_text(row, STATUS_NAMES[last->state->status]);
    append_text(row, redaction_reason(writer->redaction, last->state));
    append_number(row, last->state->qualification == QUALIFICATION_UNQUALIFIED);
    append_sparkline(row, points);
    const ChangePoint *change_point = last_change_point(writer->timeline, change_points, branch);
    if (change_point)
        regression_data_append_step(row, change_point);
}

/* Returns a map from each cell in each context to its newest Point on the branch, in any metric.
 * The keys are the cells' status series. */
static GHashTable *find_newest_points(const Timeline *timeline,
                                      const BenchmarkSeries *benchmark_series, guint branch) {
    GHashTable *newest_points = g_hash_table_new(NULL, NULL);
    EACH(const Series, series, benchmark_series->series) {
        const Point *last = last_own_point(timeline, series, branch);
        if (!last || !series->status_series)
            continue;
        const Point *newest = g_hash_table_lookup(newest_points, series->status_series);
        if (!newest || last->commit_index > newest->commit_index)
            g_hash_table_insert(newest_points, (void *)series->status_series, (void *)last);
    }
    return newest_points;
}

/* Whether a later commit has made the last point of a series out of date, as when the cell has
 * failed since. `newest` is the cell's newest point, or NULL. */
static bool is_hidden(const Point *last, const Point *newest) {
    return newest && newest->commit_index != last->commit_index &&
           status_hides_earlier(newest->state->status, last->state->status);
}

cJSON *overview_rows(const SiteWriter *writer, const BenchmarkSeries *benchmark_series,
                     const GPtrArray *change_points, guint branch) {
    g_autoptr(GHashTable) newest_points =
        find_newest_points(writer->timeline, benchmark_series, branch);
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < benchmark_series->series->len; i++) {
        const Series *series = benchmark_series->series->pdata[i];
        if (series->key->metric.role != ROLE_PRIMARY)
            continue;
        const Point *last = last_own_point(writer->timeline, series, branch);
        const Point *newest = g_hash_table_lookup(newest_points, series->status_series);
        if (last && !is_hidden(last, newest))
            append_row(rows, writer, series, change_points->pdata[i], branch);
    }
    return rows;
}

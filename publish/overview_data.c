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
        if (point_is_ok(point) && isfinite(point->value) && point->basis == basis)
            values[count++] = point->value;
        else if (status_is_failure(point->state->status))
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
        if (point_is_ok(point))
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

static bool is_standing(const ChangePoint *change_point, bool is_regression) {
    return change_point->status == STEP_STANDING && change_point->is_regression == is_regression;
}

/* Lends the largest regression that stands, or else the latest change point, or else NULL. */
static const ChangePoint *most_telling_step(const BranchSeries *seen) {
    const ChangePoint *largest = NULL, *latest = NULL;
    EACH(const ChangePoint, change_point, seen->change_points) {
        if (is_standing(change_point, true) &&
            (!largest || change_point_size(change_point) > change_point_size(largest)))
            largest = change_point;
        if (!latest || change_point->commit_index > latest->commit_index)
            latest = change_point;
    }
    return largest ? largest : latest;
}

/* A series is better only if it is better than it was at first, whatever its latest step. */
static const char *trend_of(const BranchSeries *seen) {
    bool has_improved = false;
    EACH(const ChangePoint, change_point, seen->change_points) {
        if (is_standing(change_point, true))
            return "worse";
        has_improved |= is_standing(change_point, false);
    }
    return has_improved &&
                   branch_series_worsening(seen, branch_series_last(seen)) < 1 / NEGLIGIBLE_FACTOR
               ? "better"
               : NULL;
}

/* Appends a PackedLatestResult. */
static void append_row(cJSON *rows, const SiteWriter *writer, const BranchSeries *seen) {
    const Series *series = seen->series;
    const Point *last = branch_series_last(seen);
    cJSON *row = append_array(rows);
    cJSON_AddItemToArray(row, cell_params_json(series->cell));
    append_number(row, series->context);
    append_text(row, series->key->metric.name);
    append_text(row, series->key->metric.unit);
    append_number(row, last->commit_index);
    append_number(row, last->value);
    append_text(row, STATUS_NAMES[last->state->status]);
    append_text(row, redaction_reason(writer->redaction, last->state));
    append_number(row, last->state->qualification == QUALIFICATION_UNQUALIFIED);
    append_number(row, seen->end.is_retired);
    append_sparkline(row, seen->points);
    append_text(row, trend_of(seen));
    const ChangePoint *change_point = most_telling_step(seen);
    if (change_point)
        regression_data_append_step(row, change_point);
}

/* Returns a map from each cell in each context to its newest Point on the branch, in any metric.
 * The keys are the cells' status series. */
static GHashTable *find_newest_points(const GPtrArray *branch_series) {
    GHashTable *newest_points = g_hash_table_new(NULL, NULL);
    EACH(const BranchSeries, seen, branch_series) {
        const Series *cell = seen->series->status_series;
        const Point *last = branch_series_last(seen),
                    *newest = g_hash_table_lookup(newest_points, cell);
        if (cell && (!newest || last->commit_index > newest->commit_index))
            g_hash_table_insert(newest_points, (void *)cell, (void *)last);
    }
    return newest_points;
}

/* Whether a later commit has made the last point of a series out of date, as when the cell has
 * failed since. `newest` is the cell's newest point, or NULL. */
static bool is_hidden(const Point *last, const Point *newest) {
    return newest && newest->commit_index != last->commit_index &&
           status_hides_earlier(newest->state->status, last->state->status);
}

cJSON *overview_rows(const SiteWriter *writer, const GPtrArray *branch_series, bool *has_failure) {
    g_autoptr(GHashTable) newest_points = find_newest_points(branch_series);
    cJSON *rows = cJSON_CreateArray();
    EACH(const BranchSeries, seen, branch_series) {
        const Point *last = branch_series_last(seen);
        if (is_hidden(last, g_hash_table_lookup(newest_points, seen->series->status_series)))
            continue;
        append_row(rows, writer, seen);
        *has_failure |= status_is_failure(last->state->status) && !seen->end.is_retired;
    }
    return rows;
}

/* Failed builds */

static bool has_run_in(const TimelineCommit *measured, const Context *context) {
    for (guint i = 0; i < measured->runs->len; i++) {
        const Context *own = &g_array_index(measured->runs, TimelineRun, i).run->context;
        if (g_str_equal(own->machine, context->machine) &&
            g_str_equal(own->environment, context->environment))
            return true;
    }
    return false;
}

int overview_failed_build(const Timeline *timeline, guint branch, guint context) {
    const Context *names = timeline_context(timeline, context);
    for (int i = timeline_branch(timeline, branch)->tip; i != NO_COMMIT;) {
        const TimelineCommit *measured = timeline_commit(timeline, (guint)i);
        if (measured->branch != branch)
            break;
        if (runs_have_environment(measured->failed_builds, names->machine, names->environment))
            return i;
        if (has_run_in(measured, names))
            break;
        i = measured->previous;
    }
    return NO_COMMIT;
}

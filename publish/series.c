#include "publish/series.h"

#include "base/results.h"

#include <math.h>
#include <string.h>

enum { TREND_POINTS = 20 };

static void series_free(Series *series) {
    result_free(series->newest);
    g_array_unref(series->points);
    g_free(series);
}

static gboolean is_same_series_and_unit(gconstpointer a, gconstpointer b) {
    return series_equal(a, b) &&
           g_str_equal(((const Result *)a)->metric.unit, ((const Result *)b)->metric.unit);
}

static Result *copy_key(const Result *result) {
    Result *copy = result_new(result->cell, &result->metric);
    copy->run = result->run;
    return copy;
}

static void add_point(GPtrArray *all, GHashTable *by_result, guint commit, const Result *result) {
    Series *series = g_hash_table_lookup(by_result, result);
    if (!series) {
        series = g_new(Series, 1);
        *series = (Series){copy_key(result), g_array_new(FALSE, FALSE, sizeof(Point))};
        g_ptr_array_add(all, series);
        g_hash_table_insert(by_result, series->newest, series);
    }
    cell_unref(series->newest->cell);
    series->newest->cell = cell_ref(result->cell);
    const Point point = {commit,
                         result->summary.value,
                         result->summary.low,
                         result->summary.high,
                         g_intern_string(result->reason),
                         g_intern_string(result->cell->benchmark->version),
                         result->status,
                         result->qualification};
    g_array_append_val(series->points, point);
}

static int order_charts(const Result *a, const Result *b) {
    int order = strcmp(a->cell->benchmark->name, b->cell->benchmark->name);
    if (order == 0)
        order = metric_order(&a->metric, &b->metric);
    if (order == 0)
        order = strcmp(a->metric.unit, b->metric.unit);
    return order != 0 ? order : context_order(&a->run->context, &b->run->context);
}

bool series_share_chart(const Series *a, const Series *b) {
    return order_charts(a->newest, b->newest) == 0;
}

static int order_series(gconstpointer first, gconstpointer second) {
    const Result *a = (*(const Series *const *)first)->newest;
    const Result *b = (*(const Series *const *)second)->newest;
    int order = order_charts(a, b);
    return order != 0 ? order : cell_order(a->cell, b->cell);
}

GPtrArray *series_load_band(Store *store, const Timeline *timeline, gint64 first, gint64 last,
                            GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    g_autoptr(GHashTable) by_result = g_hash_table_new(series_hash, is_same_series_and_unit);
    for (guint commit = 0; commit < timeline->runs->len; commit++) {
        const GPtrArray *runs = timeline->runs->pdata[commit];
        g_autoptr(GPtrArray) results = result_array_new();
        EACH(const Run, run, runs) {
            GPtrArray *band = store_load_band(store, run, first, last, error);
            if (!band)
                return NULL;
            g_ptr_array_extend_and_steal(results, band);
        }
        g_autoptr(GPtrArray) standing = results_standing(results);
        EACH(const Result, result, standing)
            add_point(all, by_result, commit, result);
    }
    g_ptr_array_sort(all, order_series);
    return g_steal_pointer(&all);
}

/* A chart needs no more digits than these, and they keep its file small. */
static double rounded(double value, const char *format) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, format, value), NULL);
}

static void append_number(cJSON *array, double number) {
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number));
}

/* Parameters are pairs, because a browser reorders the keys of an object that look like numbers. */
static cJSON *new_object(const Series *series) {
    const Cell *cell = series->newest->cell;
    cJSON *object = cJSON_CreateObject();
    cJSON *params = cJSON_AddArrayToObject(object, "params");
    for (guint i = 0; i < cell->benchmark->axes->len; i++) {
        const Axis *axis = cell->benchmark->axes->pdata[i];
        const char *const pair[] = {axis->name, cell_value(cell, i)};
        cJSON_AddItemToArray(params, cJSON_CreateStringArray(pair, 2));
    }
    return object;
}

static void put_state(cJSON *object, const Point *point) {
    json_put_text(object, "status", STATUS_NAMES[point->status]);
    json_put_text(object, "qualification", QUALIFICATION_NAMES[point->qualification]);
    if (point->reason)
        json_put_text(object, "reason", point->reason);
}

static bool is_same_state(const Point *a, const Point *b) {
    return a->status == b->status && a->qualification == b->qualification &&
           a->reason == b->reason && a->version == b->version;
}

cJSON *series_to_json(const Series *series) {
    cJSON *object = new_object(series);
    cJSON *commits = cJSON_AddArrayToObject(object, "commits");
    cJSON *values = cJSON_AddArrayToObject(object, "values");
    cJSON *lows = cJSON_AddArrayToObject(object, "lows");
    cJSON *highs = cJSON_AddArrayToObject(object, "highs");
    cJSON *states = cJSON_AddArrayToObject(object, "states");
    for (guint i = 0; i < series->points->len; i++) {
        const Point *point = &g_array_index(series->points, Point, i);
        append_number(commits, point->commit);
        append_number(values, rounded(point->value, "%.6g"));
        append_number(lows, rounded(point->low, "%.6g"));
        append_number(highs, rounded(point->high, "%.6g"));
        if (i == 0 || !is_same_state(point - 1, point)) {
            cJSON *state = json_append_object(states);
            json_put_number(state, "from", i);
            json_put_text(state, "version", point->version);
            put_state(state, point);
        }
    }
    return object;
}

cJSON *series_to_digest(const Series *series) {
    const Point *points = &g_array_index(series->points, Point, 0);
    const Point *latest = &points[series->points->len - 1];
    cJSON *object = new_object(series);
    json_put_number(object, "commit", latest->commit);
    json_put_number(object, "value", rounded(latest->value, "%.6g"));
    put_state(object, latest);

    const Point *first = latest;
    while (first > points && latest - first < TREND_POINTS - 1 &&
           first[-1].version == latest->version)
        first--;
    cJSON *trend = cJSON_AddArrayToObject(object, "trend");
    for (const Point *point = first; point <= latest; point++)
        append_number(trend, point->status == STATUS_OK ? rounded(point->value, "%.3g") : NAN);
    return object;
}

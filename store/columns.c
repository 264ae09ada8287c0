#include "store/columns.h"

#include "base/text.h"
#include "model/benchmark.h"

#include <float.h>
#include <math.h>

guint query_enum(const Query *query, int column, const char *const *names) {
    gint64 number = query_integer(query, column);
    if (number >= 0 && number < g_strv_length((char **)names))
        return (guint)number;
    sql_damaged(query->store, "a column holds an unknown code");
    return 0;
}

cJSON *query_json_object(const Query *query, int column) {
    cJSON *object = json_parse_valid(query_text(query, column), query->store->path, 1, NULL);
    if (cJSON_IsObject(object))
        return object;
    sql_damaged(query->store, "a column that should hold JSON does not");
    cJSON_Delete(object);
    return cJSON_CreateObject();
}

Metric query_metric(const Query *query, int *column) {
    Metric metric;
    metric.name = (char *)query_text(query, (*column)++);
    metric.unit = (char *)query_text(query, (*column)++);
    metric.better = query_enum(query, (*column)++, BETTER_NAMES);
    metric.role = query_enum(query, (*column)++, ROLE_NAMES);
    return metric;
}

Summary query_summary(const Query *query, int *column) {
    Summary summary = {0};
    summary.value = query_number(query, (*column)++);
    summary.low = query_number(query, (*column)++);
    summary.high = query_number(query, (*column)++);
    summary.rounds = (guint)query_integer(query, (*column)++);
    summary.linear.mean = query_number(query, (*column)++);
    summary.linear.variance = query_number(query, (*column)++);
    summary.log.mean = query_number(query, (*column)++);
    summary.log.variance = query_number(query, (*column)++);
    return summary_complete(summary);
}

/* Converts between the host's byte order and little-endian, in either direction. */
static void swap_if_big_endian(void *items, gsize count, gsize item_size) {
    if (G_BYTE_ORDER != G_BIG_ENDIAN)
        return;
    for (gsize i = 0; i < count; i++) {
        if (item_size == sizeof(guint64))
            ((guint64 *)items)[i] = GUINT64_SWAP_LE_BE(((guint64 *)items)[i]);
        else
            ((guint32 *)items)[i] = GUINT32_SWAP_LE_BE(((guint32 *)items)[i]);
    }
}

static GBytes *blob_from_array(GArray *array) {
    gsize item_size = g_array_get_element_size(array);
    void *items = g_memdup2(array->data, array->len * item_size);
    swap_if_big_endian(items, array->len, item_size);
    return g_bytes_new_take(items, array->len * item_size);
}

static void query_blob_into(const Query *query, int column, GArray *array) {
    const void *items = sqlite3_column_blob(query->statement, column);
    guint size = (guint)sqlite3_column_bytes(query->statement, column);
    guint item_size = g_array_get_element_size(array);
    g_array_append_vals(array, items, size / item_size);
    swap_if_big_endian(array->data, array->len, item_size);
}

/* Returns the samples as floats, or an empty array if that would change any of them. */
static GArray *exact_floats(const GArray *samples) {
    GArray *floats = g_array_sized_new(FALSE, FALSE, sizeof(float), samples->len);
    for (guint i = 0; i < samples->len; i++) {
        double sample = g_array_index(samples, double, i);
        if (fabs(sample) > FLT_MAX || (float)sample != sample)
            return g_array_set_size(floats, 0);
        g_array_append_vals(floats, &(float){(float)sample}, 1);
    }
    return floats;
}

/* Returns the size that all rounds have, or 0 if they differ. */
static guint32 common_size(const GArray *round_sizes) {
    guint32 first = round_sizes->len > 0 ? g_array_index(round_sizes, guint32, 0) : 0;
    for (guint i = 1; i < round_sizes->len; i++)
        if (g_array_index(round_sizes, guint32, i) != first)
            return 0;
    return first;
}

SampleColumns sample_columns_of(const Result *result) {
    g_autoptr(GArray) floats = exact_floats(result->samples);
    guint32 round_size = common_size(result->round_sizes);
    return (SampleColumns){
        .samples = floats->len > 0 ? g_bytes_new(NULL, 0) : blob_from_array(result->samples),
        .round_sizes = round_size > 0 ? g_bytes_new(NULL, 0) : blob_from_array(result->round_sizes),
        .floats = blob_from_array(floats),
        .round_size = round_size,
    };
}

void sample_columns_clear(SampleColumns *columns) {
    g_bytes_unref(columns->samples);
    g_bytes_unref(columns->round_sizes);
    g_bytes_unref(columns->floats);
}

void query_samples_into(const Query *query, int column, Result *result) {
    g_autoptr(GArray) floats = g_array_new(FALSE, FALSE, sizeof(float));
    query_blob_into(query, column++, result->samples);
    query_blob_into(query, column++, result->round_sizes);
    query_blob_into(query, column++, floats);
    for (guint i = 0; i < floats->len; i++)
        g_array_append_vals(result->samples, &(double){g_array_index(floats, float, i)}, 1);

    guint32 round_size = (guint32)query_integer(query, column);
    for (guint i = 0; round_size > 0 && i < result->samples->len / round_size; i++)
        g_array_append_val(result->round_sizes, round_size);
}

Benchmark *sql_benchmark(Store *store, gint64 id, const char *shown_name, NameView view) {
    Benchmark *benchmark = g_hash_table_lookup(store->benchmarks[view], GINT_TO_POINTER(id));
    if (benchmark)
        return benchmark;

    g_auto(Query) query =
        sql_query(store, "SELECT declaration FROM benchmarks WHERE id = ?", "l", id);
    if (!query_next(&query))
        return NULL;
    g_autoptr(cJSON) declaration = query_json_object(&query, 0);
    benchmark = benchmark_from_json(declaration, store->path, NULL);
    if (!benchmark)
        return NULL;
    if (view == AS_SHOWN) {
        text_replace(&benchmark->version, g_strdup(sql_shown_version(store, benchmark)));
        text_replace(&benchmark->name, g_strdup(shown_name));
    }
    g_hash_table_insert(store->benchmarks[view], GINT_TO_POINTER(id), benchmark);
    return benchmark;
}

#include "store/columns.h"

#include "base/text.h"
#include "model/benchmark.h"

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

GBytes *blob_from_array(GArray *array) {
    gsize item_size = g_array_get_element_size(array);
    void *items = g_memdup2(array->data, array->len * item_size);
    swap_if_big_endian(items, array->len, item_size);
    return g_bytes_new_take(items, array->len * item_size);
}

void query_blob_into(const Query *query, int column, GArray *array) {
    const void *items = sqlite3_column_blob(query->statement, column);
    guint size = (guint)sqlite3_column_bytes(query->statement, column);
    guint item_size = g_array_get_element_size(array);
    g_array_append_vals(array, items, size / item_size);
    swap_if_big_endian(array->data, array->len, item_size);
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
    if (view == AS_SHOWN)
        text_replace(&benchmark->name, g_strdup(shown_name));
    g_hash_table_insert(store->benchmarks[view], GINT_TO_POINTER(id), benchmark);
    return benchmark;
}

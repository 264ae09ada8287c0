#include "store/scan.h"

#include "store/columns.h"
#include "store/sql.h"

static void series_key_free(SeriesKey *series_key) {
    if (!series_key)
        return;
    g_free(series_key->benchmark);
    g_free(series_key->recorded);
    g_free(series_key->params);
    metric_clear(&series_key->metric);
    g_free(series_key);
}

static void state_free(ResultState *state) {
    if (!state)
        return;
    benchmark_unref(state->benchmark);
    benchmark_unref(state->recorded);
    g_free(state->reason);
    g_free(state);
}

void dictionary_free(Dictionary *dictionary) {
    g_ptr_array_unref(dictionary->series_keys);
    g_ptr_array_unref(dictionary->states);
    g_hash_table_unref(dictionary->removals);
    g_free(dictionary);
}

static bool is_next(Query *query, const GPtrArray *array) {
    if (query_integer(query, 0) != array->len)
        sql_damaged(query->store, "a measure or a state is missing");
    return !query->store->failure;
}

static void read_series_keys(Store *store, GPtrArray *series_keys) {
    g_auto(Query) query = sql_query(
        store, "SELECT id, shown, benchmark, params, " METRIC_COLUMNS " FROM measures ORDER BY id",
        "");
    while (query_next(&query) && is_next(&query, series_keys)) {
        SeriesKey *series_key = g_new(SeriesKey, 1);
        *series_key = (SeriesKey){.id = series_keys->len,
                                  .benchmark = g_strdup(query_text(&query, 1)),
                                  .recorded = g_strdup(query_text(&query, 2)),
                                  .params = g_strdup(query_text(&query, 3))};
        const Metric metric = query_metric(&query, &(int){4});
        metric_copy(&series_key->metric, &metric);
        g_ptr_array_add(series_keys, series_key);
    }
}

static void read_states(Store *store, Dictionary *dictionary) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 1; id < dictionary->series_keys->len; id++) {
        const SeriesKey *series_key = dictionary->series_keys->pdata[id];
        g_hash_table_insert(shown, series_key->recorded, series_key->benchmark);
    }
    g_auto(Query) query = sql_query(
        store, "SELECT id, benchmark, status, reason, qualification, smoke FROM states ORDER BY id",
        "");
    while (query_next(&query) && is_next(&query, dictionary->states)) {
        Benchmark *recorded = sql_benchmark(store, query_integer(&query, 1), NULL, AS_RECORDED);
        const char *name = recorded ? g_hash_table_lookup(shown, recorded->name) : NULL;
        Benchmark *benchmark = name && !g_str_equal(name, recorded->name)
                                   ? sql_benchmark(store, query_integer(&query, 1), name, AS_SHOWN)
                                   : recorded;
        if (!benchmark) {
            sql_damaged(store, "a benchmark cannot be read");
            return;
        }
        const ResultState state = {.benchmark = benchmark_ref(benchmark),
                                   .recorded = benchmark_ref(recorded),
                                   .status = query_enum(&query, 2, STATUS_NAMES),
                                   .reason = g_strdup(query_optional_text(&query, 3)),
                                   .qualification = query_enum(&query, 4, QUALIFICATION_NAMES),
                                   .smoke = query_integer(&query, 5)};
        g_ptr_array_add(dictionary->states, g_memdup2(&state, sizeof state));
    }
}

static void read_removals(Store *store, GHashTable *removals) {
    g_auto(Query) query =
        sql_query(store, "SELECT run, benchmark FROM removals WHERE benchmark <> ''", "");
    while (query_next(&query)) {
        const char *run = query_text(&query, 0);
        if (!g_hash_table_contains(removals, run))
            g_hash_table_insert(removals, g_strdup(run),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
        g_hash_table_add(g_hash_table_lookup(removals, run), g_strdup(query_text(&query, 1)));
    }
}

Dictionary *store_dictionary(Store *store, GError **error) {
    STORE_HOLD(store);
    g_autoptr(Dictionary) dictionary = g_new(Dictionary, 1);
    *dictionary =
        (Dictionary){.series_keys = g_ptr_array_new_with_free_func((GDestroyNotify)series_key_free),
                     .states = g_ptr_array_new_with_free_func((GDestroyNotify)state_free),
                     .removals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_hash_table_unref)};
    g_ptr_array_add(dictionary->series_keys, NULL);
    g_ptr_array_add(dictionary->states, NULL);
    read_series_keys(store, dictionary->series_keys);
    read_states(store, dictionary);
    read_removals(store, dictionary->removals);
    return sql_finish(store, error) ? g_steal_pointer(&dictionary) : NULL;
}

static const void *explain(const GPtrArray *array, gint64 id) {
    return id > 0 && id < array->len ? array->pdata[id] : NULL;
}

bool store_scan(Store *store, const Dictionary *dictionary, const Run *run, IdRange range,
                GArray *rows, GError **error) {
    GHashTable *removed = g_hash_table_lookup(dictionary->removals, run->id);
    g_auto(Query) query = sql_query(
        store,
        range.is_whole ? "SELECT id, state, " SUMMARY_COLUMNS
                         ", details FROM results WHERE id BETWEEN ? AND ?"
                       : "SELECT id, state, value, low, high FROM results WHERE id BETWEEN ? AND ?",
        "ll", result_id_of(run->row, range.first),
        result_id_of(run->row, MIN(range.last, LAST_SERIES_KEY_ID)));
    while (query_next(&query)) {
        ResultRow row = {.series_key = explain(dictionary->series_keys,
                                               query_integer(&query, 0) & LAST_SERIES_KEY_ID),
                         .state = explain(dictionary->states, query_integer(&query, 1))};
        int column = 2;
        row.summary = range.is_whole ? query_summary(&query, &column)
                                     : (Summary){.value = query_number(&query, 2),
                                                 .low = query_number(&query, 3),
                                                 .high = query_number(&query, 4)};
        row.has_details = range.is_whole && query_integer(&query, column) != 0;
        if (!row.series_key || !row.state)
            sql_damaged(store, "a result has no measure or no state");
        else if (!removed || !g_hash_table_contains(removed, row.series_key->recorded))
            g_array_append_val(rows, row);
    }
    return sql_finish(store, error);
}

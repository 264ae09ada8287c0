#include "store/scan.h"

#include "store/columns.h"
#include "store/sql.h"

static void series_key_free(SeriesKey *key) {
    if (!key)
        return;
    g_free(key->benchmark);
    g_free(key->recorded_benchmark);
    g_free(key->params);
    metric_clear(&key->metric);
    g_free(key);
}

static void result_state_free(ResultState *state) {
    if (!state)
        return;
    benchmark_unref(state->benchmark);
    benchmark_unref(state->recorded_benchmark);
    g_free(state->reason);
    g_free(state);
}

static Dictionary *dictionary_new(void) {
    Dictionary *dictionary = g_new(Dictionary, 1);
    *dictionary =
        (Dictionary){.series_keys = g_ptr_array_new_with_free_func((GDestroyNotify)series_key_free),
                     .states = g_ptr_array_new_with_free_func((GDestroyNotify)result_state_free),
                     .removals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_hash_table_unref)};
    g_ptr_array_add(dictionary->series_keys, NULL);
    g_ptr_array_add(dictionary->states, NULL);
    return dictionary;
}

void dictionary_free(Dictionary *dictionary) {
    g_ptr_array_unref(dictionary->series_keys);
    g_ptr_array_unref(dictionary->states);
    g_hash_table_unref(dictionary->removals);
    g_free(dictionary);
}

/* Steps to the next row, whose first column must be the next index of `by_id`. Rows are never
 * deleted, so a gap in the ids means damage. */
static bool next_row_for(Query *query, const GPtrArray *by_id) {
    if (!query_next(query))
        return false;
    if (query_integer(query, 0) == by_id->len)
        return true;
    sql_damaged(query->store, "a measure or a state is missing");
    return false;
}

static void read_series_keys(Store *store, GPtrArray *series_keys) {
    g_auto(Query) query = sql_query(
        store, "SELECT id, shown, benchmark, params, " METRIC_COLUMNS " FROM measures ORDER BY id",
        "");
    while (next_row_for(&query, series_keys)) {
        SeriesKey *key = g_new(SeriesKey, 1);
        int column = 1;
        key->id = series_keys->len;
        key->benchmark = g_strdup(query_text(&query, column++));
        key->recorded_benchmark = g_strdup(query_text(&query, column++));
        key->params = g_strdup(query_text(&query, column++));
        const Metric metric = query_metric(&query, &column);
        metric_copy(&key->metric, &metric);
        g_ptr_array_add(series_keys, key);
    }
}

/* Returns a table from each benchmark's recorded name to its present one. It borrows the names. */
static GHashTable *map_shown_names(const GPtrArray *series_keys) {
    GHashTable *shown_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 1; id < series_keys->len; id++) {
        const SeriesKey *key = series_keys->pdata[id];
        g_hash_table_insert(shown_names, key->recorded_benchmark, key->benchmark);
    }
    return shown_names;
}

/* Returns NULL if the state's benchmark cannot be read. */
static ResultState *read_state(const Query *query, GHashTable *shown_names) {
    gint64 benchmark_id = query_integer(query, 1);
    Benchmark *recorded = sql_benchmark(query->store, benchmark_id, NULL, AS_RECORDED);
    if (!recorded)
        return NULL;
    Benchmark *shown = recorded;
    const char *shown_name = g_hash_table_lookup(shown_names, recorded->name);
    if (shown_name &&
        (!g_str_equal(shown_name, recorded->name) ||
         g_strcmp0(sql_shown_version(query->store, recorded), recorded->version) != 0))
        shown = sql_benchmark(query->store, benchmark_id, shown_name, AS_SHOWN);
    if (!shown)
        return NULL;

    ResultState *state = g_new(ResultState, 1);
    *state = (ResultState){.id = (guint)query_integer(query, 0),
                           .benchmark = benchmark_ref(shown),
                           .recorded_benchmark = benchmark_ref(recorded),
                           .status = query_enum(query, 2, STATUS_NAMES),
                           .reason = g_strdup(query_optional_text(query, 3)),
                           .qualification = query_enum(query, 4, QUALIFICATION_NAMES),
                           .smoke = query_integer(query, 5)};
    return state;
}

static void read_states(Store *store, Dictionary *dictionary) {
    g_autoptr(GHashTable) shown_names = map_shown_names(dictionary->series_keys);
    g_auto(Query) query = sql_query(
        store, "SELECT id, benchmark, status, reason, qualification, smoke FROM states ORDER BY id",
        "");
    while (next_row_for(&query, dictionary->states)) {
        ResultState *state = read_state(&query, shown_names);
        if (state)
            g_ptr_array_add(dictionary->states, state);
        else
            sql_damaged(store, "a benchmark cannot be read");
    }
}

static void read_removals(Store *store, GHashTable *removals) {
    g_auto(Query) query =
        sql_query(store, "SELECT run, benchmark FROM removals WHERE benchmark <> ''", "");
    while (query_next(&query)) {
        const char *run_id = query_text(&query, 0);
        GHashTable *benchmarks = g_hash_table_lookup(removals, run_id);
        if (!benchmarks) {
            benchmarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            g_hash_table_insert(removals, g_strdup(run_id), benchmarks);
        }
        g_hash_table_add(benchmarks, g_strdup(query_text(&query, 1)));
    }
}

Dictionary *store_dictionary(Store *store, GError **error) {
    STORE_HOLD(store);
    g_autoptr(Dictionary) dictionary = dictionary_new();
    read_series_keys(store, dictionary->series_keys);
    read_states(store, dictionary);
    read_removals(store, dictionary->removals);
    return sql_finish(store, error) ? g_steal_pointer(&dictionary) : NULL;
}

static const void *find_by_id(const GPtrArray *by_id, gint64 id) {
    return id > 0 && id < by_id->len ? by_id->pdata[id] : NULL;
}

/* The columns with which the query of every scan starts. */
enum { COLUMN_ID, COLUMN_STATE, COLUMN_VALUE, COLUMN_LOW, COLUMN_HIGH };

/* Completes a row with its series key and state, and appends it unless its benchmark is in the set
 * `removed`, which may be NULL. */
static void append_row(const Query *query, const Dictionary *dictionary, GHashTable *removed,
                       ResultRow *row, GArray *rows) {
    gint64 series_key_id = result_id_series_key(query_integer(query, COLUMN_ID));
    row->series_key = find_by_id(dictionary->series_keys, series_key_id);
    row->state = find_by_id(dictionary->states, query_integer(query, COLUMN_STATE));
    if (!row->series_key || !row->state)
        sql_damaged(query->store, "a result has no measure or no state");
    else if (!removed || !g_hash_table_contains(removed, row->series_key->recorded_benchmark))
        g_array_append_vals(rows, row, 1);
}

bool store_scan_values(Store *store, const Dictionary *dictionary, const Run *run, IdRange range,
                       GArray *rows, GError **error) {
    GHashTable *removed = g_hash_table_lookup(dictionary->removals, run->id);
    g_auto(Query) query =
        sql_query(store, "SELECT id, state, value, low, high FROM results WHERE id BETWEEN ? AND ?",
                  "ll", result_id_of(run->row, range.first),
                  result_id_of(run->row, MIN(range.last, LAST_SERIES_KEY_ID)));
    while (query_next(&query)) {
        ResultRow row = {.summary = {.value = query_number(&query, COLUMN_VALUE),
                                     .low = query_number(&query, COLUMN_LOW),
                                     .high = query_number(&query, COLUMN_HIGH)}};
        append_row(&query, dictionary, removed, &row, rows);
    }
    return sql_finish(store, error);
}

bool store_run_size(Store *store, const Run *run, RunSize *size, GError **error) {
    g_auto(Query) query =
        sql_query(store, "SELECT count(*), count(details) FROM results WHERE id BETWEEN ? AND ?",
                  "ll", result_id_of(run->row, 1), result_id_of(run->row, LAST_SERIES_KEY_ID));
    if (query_next(&query))
        *size = (RunSize){.results = (guint)query_integer(&query, 0),
                          .has_details = query_integer(&query, 1) > 0};
    return sql_finish(store, error);
}

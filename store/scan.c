#include "store/scan.h"

#include "store/sql.h"

static void measure_free(Measure *measure) {
    if (!measure)
        return;
    g_free(measure->benchmark);
    g_free(measure->recorded);
    g_free(measure->params);
    metric_clear(&measure->metric);
    g_free(measure);
}

static void state_free(State *state) {
    if (!state)
        return;
    benchmark_unref(state->benchmark);
    benchmark_unref(state->recorded);
    g_free(state->reason);
    g_free(state);
}

void glossary_free(Glossary *glossary) {
    g_ptr_array_unref(glossary->measures);
    g_ptr_array_unref(glossary->states);
    g_hash_table_unref(glossary->removals);
    g_free(glossary);
}

static bool is_next(Query *query, const GPtrArray *array) {
    if (query_integer(query, 0) != array->len)
        sql_damaged(query->store, "a measure or a state is missing");
    return !query->store->failure;
}

static void read_measures(Store *store, GPtrArray *measures) {
    g_auto(Query) query = sql_query(
        store, "SELECT id, shown, benchmark, params, " METRIC_COLUMNS " FROM measures ORDER BY id",
        "");
    while (query_next(&query) && is_next(&query, measures)) {
        Measure *measure = g_new(Measure, 1);
        *measure = (Measure){measures->len, g_strdup(query_text(&query, 1)),
                             g_strdup(query_text(&query, 2)), g_strdup(query_text(&query, 3))};
        const Metric metric = query_metric(&query, &(int){4});
        metric_copy(&measure->metric, &metric);
        g_ptr_array_add(measures, measure);
    }
}

static void read_states(Store *store, Glossary *glossary) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint id = 1; id < glossary->measures->len; id++) {
        const Measure *measure = glossary->measures->pdata[id];
        g_hash_table_insert(shown, measure->recorded, measure->benchmark);
    }
    g_auto(Query) query = sql_query(
        store, "SELECT id, benchmark, status, reason, qualification, smoke FROM states ORDER BY id",
        "");
    while (query_next(&query) && is_next(&query, glossary->states)) {
        Benchmark *recorded = sql_benchmark(store, query_integer(&query, 1), NULL, AS_RECORDED);
        const char *name = recorded ? g_hash_table_lookup(shown, recorded->name) : NULL;
        Benchmark *benchmark = name && !g_str_equal(name, recorded->name)
                                   ? sql_benchmark(store, query_integer(&query, 1), name, AS_SHOWN)
                                   : recorded;
        if (!benchmark) {
            sql_damaged(store, "a benchmark cannot be read");
            return;
        }
        const State state = {benchmark_ref(benchmark),
                             benchmark_ref(recorded),
                             query_code(&query, 2, STATUS_NAMES),
                             g_strdup(query_optional_text(&query, 3)),
                             query_code(&query, 4, QUALIFICATION_NAMES),
                             query_integer(&query, 5)};
        g_ptr_array_add(glossary->states, g_memdup2(&state, sizeof state));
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

Glossary *store_glossary(Store *store, GError **error) {
    STORE_HOLD(store);
    g_autoptr(Glossary) glossary = g_new(Glossary, 1);
    *glossary = (Glossary){
        g_ptr_array_new_with_free_func((GDestroyNotify)measure_free),
        g_ptr_array_new_with_free_func((GDestroyNotify)state_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref)};
    g_ptr_array_add(glossary->measures, NULL);
    g_ptr_array_add(glossary->states, NULL);
    read_measures(store, glossary->measures);
    read_states(store, glossary);
    read_removals(store, glossary->removals);
    return store_succeeded(store, error) ? g_steal_pointer(&glossary) : NULL;
}

static const void *explain(const GPtrArray *array, gint64 id) {
    return id > 0 && id < array->len ? array->pdata[id] : NULL;
}

bool store_scan(Store *store, const Glossary *glossary, const Run *run, Sweep sweep,
                GArray *readings, GError **error) {
    GHashTable *removed = g_hash_table_lookup(glossary->removals, run->id);
    g_auto(Query) query = sql_query(
        store,
        sweep.is_whole ? "SELECT id, state, " SUMMARY_COLUMNS
                         ", details FROM results WHERE id BETWEEN ? AND ?"
                       : "SELECT id, state, value, low, high FROM results WHERE id BETWEEN ? AND ?",
        "ll", sql_result_id(run->row, sweep.first),
        sql_result_id(run->row, MIN(sweep.last, LAST_MEASURE)));
    while (query_next(&query)) {
        Reading reading = {explain(glossary->measures, query_integer(&query, 0) & LAST_MEASURE),
                           explain(glossary->states, query_integer(&query, 1))};
        int column = 2;
        reading.summary = sweep.is_whole
                              ? query_summary(&query, &column)
                              : (Summary){query_number(&query, 2), query_number(&query, 3),
                                          query_number(&query, 4)};
        reading.has_details = sweep.is_whole && query_integer(&query, column) != 0;
        if (!reading.measure || !reading.state)
            sql_damaged(store, "a result has no measure or no state");
        else if (!removed || !g_hash_table_contains(removed, reading.measure->recorded))
            g_array_append_val(readings, reading);
    }
    return store_succeeded(store, error);
}

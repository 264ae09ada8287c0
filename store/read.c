/* Reads runs and their results back. */
#include "store/sql.h"

#include "base/text.h"

static cJSON *read_json_column(Query *query, int column) {
    cJSON *object = cJSON_Parse(query_text(query, column));
    if (cJSON_IsObject(object))
        return object;
    sql_damaged(query->store, "a column that should hold JSON does not");
    cJSON_Delete(object);
    return cJSON_CreateObject();
}

guint query_code(Query *query, int column, const char *const *names) {
    gint64 number = query_integer(query, column);
    if (number >= 0 && number < g_strv_length((char **)names))
        return (guint)number;
    sql_damaged(query->store, "a column holds an unknown code");
    return 0;
}

#define RUN_COLUMNS                                                                                \
    "id, uuid, invocation, purpose, machine, device, environment, commit_hash, diff, source,"      \
    " started, partial, partner, failure, sha256"
#define SELECT_RUNS "SELECT " RUN_COLUMNS ", provenance FROM "

static Run *read_run(Query *query) {
    Run *run = run_new();
    int column = 0;
    run->row = query_integer(query, column++);
    run->id = g_strdup(query_text(query, column++));
    run->invocation = g_strdup(query_text(query, column++));
    run->purpose = g_strdup(query_text(query, column++));
    run->context.machine = g_strdup(query_text(query, column++));
    run->context.device = g_strdup(query_text(query, column++));
    run->context.environment = g_strdup(query_text(query, column++));
    run->commit = g_strdup(query_text(query, column++));
    run->diff = g_strdup(query_optional_text(query, column++));
    run->source = query_code(query, column++, SOURCE_NAMES);
    run->started = query_integer(query, column++);
    run->partial = query_integer(query, column++);
    run->partner = g_strdup(query_optional_text(query, column++));
    run->failure = g_strdup(query_optional_text(query, column++));
    run->sha256 = g_strdup(query_text(query, column++));
    if (column < sqlite3_column_count(query->statement))
        run->provenance = read_json_column(query, column);
    return run;
}

static GPtrArray *read_runs(Query *query, GError **error) {
    g_autoptr(GPtrArray) runs = run_array_new();
    while (query_next(query))
        g_ptr_array_add(runs, read_run(query));
    return sql_finish(query->store, error) ? g_steal_pointer(&runs) : NULL;
}

GPtrArray *store_runs(Store *store, const char *commit, GError **error) {
    g_auto(Query) query =
        commit ? sql_query(store,
                           SELECT_RUNS "shown_runs WHERE commit_hash = ? ORDER BY started, uuid",
                           "t", commit)
               : sql_query(store, SELECT_RUNS "shown_runs ORDER BY started, uuid", "");
    return read_runs(&query, error);
}

GPtrArray *store_bare_runs(Store *store, GError **error) {
    g_auto(Query) query =
        sql_query(store, "SELECT " RUN_COLUMNS " FROM shown_runs ORDER BY started, uuid", "");
    return read_runs(&query, error);
}

char *store_provenance(Store *store, const Run *run, GError **error) {
    g_auto(Query) query =
        sql_query(store, "SELECT provenance FROM runs WHERE id = ?", "l", run->row);
    g_autofree char *text = query_next(&query) ? g_strdup(query_text(&query, 0)) : NULL;
    if (!text)
        sql_damaged(store, "a run has gone");
    return sql_finish(store, error) ? g_steal_pointer(&text) : NULL;
}

GPtrArray *store_recorded_runs(Store *store, GError **error) {
    g_auto(Query) query =
        sql_query(store, "SELECT " RUN_COLUMNS " FROM runs ORDER BY started, uuid", "");
    return read_runs(&query, error);
}

/* Rows are numbered without gaps, and a search for one touches no page of the others. */
GPtrArray *store_surviving_runs(Store *store) {
    enum { LEAST_ROW_BYTES = 100 };
    GPtrArray *runs = run_array_new();
    gint64 most =
        sql_run(store, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                "") /
        LEAST_ROW_BYTES;
    for (gint64 row = 1; row <= most; row++) {
        g_auto(Query) query =
            sql_query(store, "SELECT " RUN_COLUMNS " FROM runs WHERE id = ?", "l", row);
        if (query_next(&query))
            g_ptr_array_add(runs, read_run(&query));
        sql_finish(store, NULL);
    }
    return runs;
}

GPtrArray *store_contexts(Store *store, bool only_imported, GError **error) {
    g_autoptr(GPtrArray) contexts = g_ptr_array_new_with_free_func((GDestroyNotify)context_free);
    g_auto(Query) query = sql_query(
        store,
        "SELECT DISTINCT machine, device, environment FROM shown_runs WHERE NOT ? OR source = ?",
        "ii", only_imported, SOURCE_IMPORTED);
    while (query_next(&query)) {
        Context *context = g_new(Context, 1);
        *context = context_of(query_text(&query, 0), query_text(&query, 1), query_text(&query, 2));
        g_ptr_array_add(contexts, context);
    }
    return sql_finish(store, error) ? g_steal_pointer(&contexts) : NULL;
}

Benchmark *sql_benchmark(Store *store, gint64 id, const char *name, NameView view) {
    Benchmark *benchmark = g_hash_table_lookup(store->benchmarks[view], GINT_TO_POINTER(id));
    if (benchmark)
        return benchmark;
    g_auto(Query) query =
        sql_query(store, "SELECT declaration FROM benchmarks WHERE id = ?", "l", id);
    g_autoptr(cJSON) declaration = query_next(&query) ? read_json_column(&query, 0) : NULL;
    benchmark = declaration ? benchmark_from_json(declaration, store->path, NULL) : NULL;
    if (benchmark && view == AS_SHOWN)
        text_replace(&benchmark->name, g_strdup(name));
    if (benchmark)
        g_hash_table_insert(store->benchmarks[view], GINT_TO_POINTER(id), benchmark);
    return benchmark;
}

/* From the first three columns of SELECT_RESULTS. */
static Cell *read_cell(Query *query, NameView view) {
    Benchmark *benchmark =
        sql_benchmark(query->store, query_integer(query, 0), query_text(query, 1), view);
    g_autoptr(cJSON) params = read_json_column(query, 2);
    Cell *cell = benchmark ? cell_from_params(benchmark, params) : NULL;
    if (!cell)
        sql_damaged(query->store, "a result does not fit its benchmark");
    return cell;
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

Metric query_metric(Query *query, int *column) {
    Metric metric;
    metric.name = (char *)query_text(query, (*column)++);
    metric.unit = (char *)query_text(query, (*column)++);
    metric.better = query_code(query, (*column)++, BETTER_NAMES);
    metric.role = query_code(query, (*column)++, ROLE_NAMES);
    return metric;
}

static void unpack(const Query *query, int column, GArray *array) {
    const void *items = sqlite3_column_blob(query->statement, column);
    guint item_size = g_array_get_element_size(array);
    g_array_append_vals(array, items,
                        (guint)sqlite3_column_bytes(query->statement, column) / item_size);
    sql_little_endian(array->data, array->len, item_size);
}

static bool is_sound(const Result *result) {
    guint64 total = 0;
    bool has_none_empty = true;
    for (guint i = 0; i < result->round_sizes->len; i++) {
        total += g_array_index(result->round_sizes, guint32, i);
        has_none_empty &= g_array_index(result->round_sizes, guint32, i) > 0;
    }
    return has_none_empty && total == result->samples->len;
}

#define SELECT_RESULTS                                                                             \
    "SELECT states.benchmark, shown, params, " METRIC_COLUMNS ", status, reason, qualification,"   \
    " smoke, " SUMMARY_COLUMNS ", json, samples, round_sizes FROM results"                         \
    " CROSS JOIN measures ON measures.id = measure CROSS JOIN states ON states.id = state"         \
    " LEFT JOIN details ON details.id = results.details WHERE results.id BETWEEN ? AND ?"          \
    " AND measures.benchmark NOT IN (SELECT benchmark FROM removals WHERE removals.run = ?)"

static Result *read_result(Query *query, NameView view) {
    g_autoptr(Cell) cell = read_cell(query, view);
    if (!cell)
        return NULL;
    int column = 3;
    const Metric metric = query_metric(query, &column);
    Result *result = result_new(cell, &metric);
    result->status = query_code(query, column++, STATUS_NAMES);
    result->reason = g_strdup(query_optional_text(query, column++));
    result->qualification = query_code(query, column++, QUALIFICATION_NAMES);
    result->smoke = query_integer(query, column++);
    result->summary = query_summary(query, &column);
    if (query_optional_text(query, column)) {
        cJSON_Delete(result->details);
        result->details = read_json_column(query, column++);
        unpack(query, column++, result->samples);
        unpack(query, column, result->round_sizes);
    }
    if (!is_sound(result))
        sql_damaged(query->store, "a result does not fit its samples");
    return result;
}

static bool load_results(Store *store, Run *run, NameView view, GError **error) {
    g_auto(Query) query =
        sql_query(store, SELECT_RESULTS, "llt", sql_result_id(run->row, 0),
                  sql_result_id(run->row, LAST_MEASURE), view == AS_SHOWN ? run->id : NULL);
    for (Result *result = NULL; query_next(&query) && (result = read_result(&query, view));)
        run_add(run, result);
    return sql_finish(store, error);
}

bool store_load_results(Store *store, Run *run, GError **error) {
    return load_results(store, run, AS_SHOWN, error);
}

Run *store_recorded_run(Store *store, const Run *listed, GError **error) {
    g_auto(Query) query = sql_query(store, SELECT_RUNS "runs WHERE id = ?", "l", listed->row);
    g_autoptr(Run) run = query_next(&query) ? read_run(&query) : NULL;
    if (!run)
        sql_damaged(store, "a run has gone");
    return sql_finish(store, error) && run && load_results(store, run, AS_RECORDED, error)
               ? g_steal_pointer(&run)
               : NULL;
}

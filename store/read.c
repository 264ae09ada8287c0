/* Reads runs and their results back. */
#include "store/sql.h"

#include "base/text.h"

static cJSON *read_json_column(Query *query, int column) {
    const char *text = query_text(query, column);
    cJSON *object = text ? cJSON_Parse(text) : NULL;
    if (cJSON_IsObject(object))
        return object;
    sql_damaged(query->store, "a column that should hold JSON does not");
    cJSON_Delete(object);
    return cJSON_CreateObject();
}

static guint read_code(Query *query, int column, const char *const *names) {
    gint64 number = query_integer(query, column);
    if (number >= 0 && number < g_strv_length((char **)names))
        return (guint)number;
    sql_damaged(query->store, "a column holds an unknown code");
    return 0;
}

#define SELECT_RUNS                                                                                \
    "SELECT uuid, invocation, purpose, machine, device, environment, commit_hash, diff, source,"   \
    " started, partial, partner, failure, sha256, provenance FROM "

static Run *read_run(Query *query) {
    Run *run = run_new();
    int column = 0;
    run->id = g_strdup(query_text(query, column++));
    run->invocation = g_strdup(query_text(query, column++));
    run->purpose = g_strdup(query_text(query, column++));
    run->context.machine = g_strdup(query_text(query, column++));
    run->context.device = g_strdup(query_text(query, column++));
    run->context.environment = g_strdup(query_text(query, column++));
    run->commit = g_strdup(query_text(query, column++));
    run->diff = g_strdup(query_text(query, column++));
    run->source = read_code(query, column++, SOURCE_NAMES);
    run->started = query_integer(query, column++);
    run->partial = query_integer(query, column++);
    run->partner = g_strdup(query_text(query, column++));
    run->failure = g_strdup(query_text(query, column++));
    run->sha256 = g_strdup(query_text(query, column++));
    run->provenance = read_json_column(query, column);
    return run;
}

static GPtrArray *read_runs(Query *query, GError **error) {
    g_autoptr(GPtrArray) runs = run_array_new();
    while (query_next(query))
        g_ptr_array_add(runs, read_run(query));
    return sql_check(query->store, error) ? g_steal_pointer(&runs) : NULL;
}

GPtrArray *store_runs(Store *store, const char *commit, GError **error) {
    g_auto(Query) query =
        commit ? sql_query(store,
                           SELECT_RUNS "shown_runs WHERE commit_hash = ? ORDER BY started, uuid",
                           "t", commit)
               : sql_query(store, SELECT_RUNS "shown_runs ORDER BY started, uuid", "");
    return read_runs(&query, error);
}

GStrv store_run_ids(Store *store, GError **error) {
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_auto(Query) query = sql_query(store, "SELECT uuid FROM runs ORDER BY started, uuid", "");
    while (query_next(&query))
        g_strv_builder_add(ids, query_text(&query, 0));
    return sql_check(store, error) ? g_strv_builder_end(ids) : NULL;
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
    return sql_check(store, error) ? g_steal_pointer(&contexts) : NULL;
}

Benchmark *sql_benchmark(Store *store, gint64 id, const char *name, Aspect aspect) {
    Benchmark *benchmark = g_hash_table_lookup(store->benchmarks[aspect], GINT_TO_POINTER(id));
    if (benchmark)
        return benchmark;
    g_auto(Query) query =
        sql_query(store, "SELECT declaration FROM benchmarks WHERE id = ?", "l", id);
    g_autoptr(cJSON) declaration = query_next(&query) ? read_json_column(&query, 0) : NULL;
    benchmark = declaration ? benchmark_from_json(declaration, store->path, NULL) : NULL;
    if (benchmark && aspect == AS_SHOWN)
        text_replace(&benchmark->name, g_strdup(name));
    if (benchmark)
        g_hash_table_insert(store->benchmarks[aspect], GINT_TO_POINTER(id), benchmark);
    return benchmark;
}

/* From the first three of RESULT_COLUMNS. */
static Cell *read_cell(Query *query, Aspect aspect) {
    Benchmark *benchmark =
        sql_benchmark(query->store, query_integer(query, 0), query_text(query, 1), aspect);
    g_autoptr(cJSON) params = read_json_column(query, 2);
    Cell *cell = benchmark ? cell_from_params(benchmark, params) : NULL;
    if (!cell)
        sql_damaged(query->store, "a result does not fit its benchmark");
    return cell;
}

Summary query_summary(const Query *query, int *column) {
    Summary summary;
    summary.value = query_number(query, (*column)++);
    summary.low = query_number(query, (*column)++);
    summary.high = query_number(query, (*column)++);
    summary.rounds = (guint)query_integer(query, (*column)++);
    summary.linear.mean = query_number(query, (*column)++);
    summary.linear.variance = query_number(query, (*column)++);
    summary.log.mean = query_number(query, (*column)++);
    summary.log.variance = query_number(query, (*column)++);
    return summary;
}

#define RESULT_COLUMNS                                                                             \
    "results.benchmark, shown, params, metric, unit, better, role, status, reason, "               \
    "qualification, smoke,"                                                                        \
    " " SUMMARY_COLUMNS
#define RESULTS_OF_RUN                                                                             \
    " FROM results JOIN measures ON measures.id = measure"                                         \
    " LEFT JOIN details ON details.id = results.details"                                           \
    " WHERE run = (SELECT id FROM runs WHERE uuid = ?1)"
#define NOT_REMOVED                                                                                \
    " AND measures.benchmark NOT IN (SELECT benchmark FROM removals WHERE removals.run = ?1)"
#define SELECT_WHOLE                                                                               \
    "SELECT " RESULT_COLUMNS ", ifnull(json, '{}'), samples, round_sizes" RESULTS_OF_RUN

/* Reads RESULT_COLUMNS, and leaves `*next` at the column after them. */
static Result *read_result(Query *query, Aspect aspect, int *next) {
    g_autoptr(Cell) cell = read_cell(query, aspect);
    if (!cell)
        return NULL;
    int column = 3;
    Metric metric;
    metric.name = (char *)query_text(query, column++);
    metric.unit = (char *)query_text(query, column++);
    metric.better = read_code(query, column++, BETTER_NAMES);
    metric.role = read_code(query, column++, ROLE_NAMES);

    Result *result = result_new(cell, &metric);
    result->status = read_code(query, column++, STATUS_NAMES);
    result->reason = g_strdup(query_text(query, column++));
    result->qualification = read_code(query, column++, QUALIFICATION_NAMES);
    result->smoke = query_integer(query, column++);

    result->summary = query_summary(query, &column);
    *next = column;
    return result;
}

static void unpack(const Query *query, int column, GArray *array) {
    const void *items = sqlite3_column_blob(query->statement, column);
    guint item_size = g_array_get_element_size(array);
    g_array_append_vals(array, items,
                        (guint)sqlite3_column_bytes(query->statement, column) / item_size);
    sql_little_endian(array->data, array->len, item_size);
}

static bool load_results(Store *store, Run *run, Aspect aspect, GError **error) {
    g_auto(Query) query = sql_query(
        store, aspect == AS_SHOWN ? SELECT_WHOLE NOT_REMOVED : SELECT_WHOLE, "t", run->id);
    int column = 0;
    for (Result *result = NULL;
         query_next(&query) && (result = read_result(&query, aspect, &column));) {
        cJSON_Delete(result->details);
        result->details = read_json_column(&query, column++);
        unpack(&query, column++, result->samples);
        unpack(&query, column, result->round_sizes);
        run_add(run, result);
    }
    return sql_check(store, error);
}

bool store_load_results(Store *store, Run *run, GError **error) {
    return load_results(store, run, AS_SHOWN, error);
}

Run *store_recorded_run(Store *store, const char *id, GError **error) {
    g_auto(Query) query = sql_query(store, SELECT_RUNS "runs WHERE uuid = ?", "t", id);
    g_autoptr(Run) run = query_next(&query) ? read_run(&query) : NULL;
    if (!run)
        sql_damaged(store, "a run has gone");
    return sql_check(store, error) && run && load_results(store, run, AS_RECORDED, error)
               ? g_steal_pointer(&run)
               : NULL;
}

gint64 store_measure_count(Store *store) {
    return sql_run(store, "SELECT max(id) FROM measures", "");
}

GPtrArray *store_load_band(Store *store, const Run *run, gint64 first, gint64 last,
                           GError **error) {
    g_autoptr(GPtrArray) results = result_array_new();
    g_auto(Query) query =
        sql_query(store,
                  "SELECT " RESULT_COLUMNS RESULTS_OF_RUN NOT_REMOVED
                  " AND measure IN (SELECT id FROM measures WHERE series BETWEEN ?2 AND ?3)",
                  "tll", run->id, first, last);
    int column = 0;
    for (Result *result = NULL;
         query_next(&query) && (result = read_result(&query, AS_SHOWN, &column));) {
        result->run = run;
        g_ptr_array_add(results, result);
    }
    return sql_check(store, error) ? g_steal_pointer(&results) : NULL;
}

/* Reads runs and their results back. */
#include "store/sql.h"

#include <string.h>

static cJSON *read_json_column(Query *query, int column) {
    const char *text = query_text(query, column);
    cJSON *object = text ? cJSON_Parse(text) : NULL;
    if (cJSON_IsObject(object))
        return object;
    sql_damaged(query->store, "a column that should hold JSON does not");
    cJSON_Delete(object);
    return cJSON_CreateObject();
}

static guint read_enum(Query *query, int column, const char *const *names) {
    gint64 number = query_integer(query, column);
    if (number >= 0 && number < g_strv_length((char **)names))
        return (guint)number;
    sql_damaged(query->store, "a column holds an unknown code");
    return 0;
}

#define SELECT_RUNS                                                                                \
    "SELECT uuid, invocation, purpose, machine, device, environment, commit_hash, diff, source,"   \
    " started, partial, partner, failure, provenance FROM runs"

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
    run->source = read_enum(query, column++, SOURCE_NAMES);
    run->started = query_integer(query, column++);
    run->partial = query_integer(query, column++);
    run->partner = g_strdup(query_text(query, column++));
    run->failure = g_strdup(query_text(query, column++));
    run->provenance = read_json_column(query, column);
    return run;
}

GPtrArray *store_runs(Store *store, const char *commit, GError **error) {
    g_autoptr(GPtrArray) runs = run_array_new();
    g_auto(Query) query =
        commit ? sql_query(store, SELECT_RUNS " WHERE commit_hash = ? ORDER BY started, uuid", "t",
                           commit)
               : sql_query(store, SELECT_RUNS " ORDER BY started, uuid", "");
    while (query_next(&query))
        g_ptr_array_add(runs, read_run(&query));
    return sql_check(store, error) ? g_steal_pointer(&runs) : NULL;
}

static Benchmark *find_benchmark(Store *store, gint64 id) {
    Benchmark *benchmark = g_hash_table_lookup(store->benchmarks, GINT_TO_POINTER(id));
    if (benchmark)
        return benchmark;
    g_auto(Query) query =
        sql_query(store, "SELECT declaration FROM benchmarks WHERE id = ?", "l", id);
    g_autoptr(cJSON) declaration = query_next(&query) ? read_json_column(&query, 0) : NULL;
    benchmark = declaration ? benchmark_from_json(declaration, store->path, NULL) : NULL;
    if (benchmark)
        g_hash_table_insert(store->benchmarks, GINT_TO_POINTER(id), benchmark);
    return benchmark;
}

static Cell *read_cell(Query *query, int benchmark_column, int params_column) {
    Benchmark *benchmark = find_benchmark(query->store, query_integer(query, benchmark_column));
    g_autoptr(cJSON) params = read_json_column(query, params_column);
    Cell *cell = benchmark ? cell_from_params(benchmark, params) : NULL;
    if (!cell)
        sql_damaged(query->store, "a result does not fit its benchmark");
    return cell;
}

#define SUMMARY_COLUMNS "value, low, high, rounds, mean, variance, log_mean, log_variance"

static Summary read_summary(const Query *query, int *column) {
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
    "results.benchmark, params, metric, unit, better, role, status, reason, qualification, smoke," \
    " " SUMMARY_COLUMNS
#define RESULTS_OF_RUN                                                                             \
    " FROM results JOIN measures ON measures.id = measure"                                         \
    " LEFT JOIN details ON details.id = results.details"                                           \
    " WHERE run = (SELECT id FROM runs WHERE uuid = ?)"

/* Reads RESULT_COLUMNS, and leaves `*next` at the column after them. */
static Result *read_result(Query *query, int *next) {
    g_autoptr(Cell) cell = read_cell(query, 0, 1);
    if (!cell)
        return NULL;
    int column = 2;
    Metric metric;
    metric.name = (char *)query_text(query, column++);
    metric.unit = (char *)query_text(query, column++);
    metric.better = read_enum(query, column++, BETTER_NAMES);
    metric.role = read_enum(query, column++, ROLE_NAMES);

    Result *result = result_new(cell, &metric);
    result->status = read_enum(query, column++, STATUS_NAMES);
    result->reason = g_strdup(query_text(query, column++));
    result->qualification = read_enum(query, column++, QUALIFICATION_NAMES);
    result->smoke = query_integer(query, column++);

    result->summary = read_summary(query, &column);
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

bool store_load_results(Store *store, Run *run, GError **error) {
    g_auto(Query) query = sql_query(
        store, "SELECT " RESULT_COLUMNS ", ifnull(json, '{}'), samples, round_sizes" RESULTS_OF_RUN,
        "t", run->id);
    int column = 0;
    for (Result *result = NULL; query_next(&query) && (result = read_result(&query, &column));) {
        cJSON_Delete(result->details);
        result->details = read_json_column(&query, column++);
        unpack(&query, column++, result->samples);
        unpack(&query, column, result->round_sizes);
        run_add(run, result);
    }
    return sql_check(store, error);
}

gint64 store_measure_count(Store *store) {
    return sql_run(store, "SELECT max(id) FROM measures", "");
}

GPtrArray *store_load_band(Store *store, const Run *run, gint64 first, gint64 last,
                           GError **error) {
    g_autoptr(GPtrArray) results = result_array_new();
    g_auto(Query) query =
        sql_query(store, "SELECT " RESULT_COLUMNS RESULTS_OF_RUN " AND measure BETWEEN ? AND ?",
                  "tll", run->id, first, last);
    int column = 0;
    for (Result *result = NULL; query_next(&query) && (result = read_result(&query, &column));) {
        result->run = run;
        g_ptr_array_add(results, result);
    }
    return sql_check(store, error) ? g_steal_pointer(&results) : NULL;
}

/* The limit bounds the search for a series that is young, or seldom measured. A pairing counts
 * once, since its two sides met the same machine at the same moment. */
#define EARLIER_RUNS                                                                               \
    "(SELECT id, commit_hash || ' ' || ifnull(diff, '') AS revision, started FROM runs"            \
    " WHERE (machine, device, environment) = (?, ?, ?) AND started <= ? AND NOT partial"           \
    " AND (partner IS NULL OR started > (SELECT started FROM runs AS other"                        \
    " WHERE other.uuid = runs.partner)) ORDER BY started DESC LIMIT 10 * ?)"

bool store_recall(Store *store, const Context *context, const Result *result, gint64 until,
                  guint most, GArray *recalled, GError **error) {
    const Metric *metric = &result->metric;
    const Benchmark *benchmark = result->cell->benchmark;
    guint before = recalled->len;
    g_auto(Query) query = sql_query(
        store,
        "SELECT benchmark, revision, started, " SUMMARY_COLUMNS " FROM " EARLIER_RUNS " AS earlier"
        " CROSS JOIN results ON run = earlier.id AND measure = (SELECT id FROM measures"
        " WHERE (benchmark, params, metric, unit, better, role) = (?, ?, ?, ?, ?, ?))"
        " WHERE status = ? ORDER BY started DESC",
        "tttllttttiii", context->machine, context->device, context->environment, until,
        (gint64)most, benchmark->name, result->cell->params, metric->name, metric->unit,
        metric->better, metric->role, STATUS_OK);
    while (recalled->len - before < most && query_next(&query)) {
        const Benchmark *declared = find_benchmark(store, query_integer(&query, 0));
        const Recalled one = {g_intern_string(query_text(&query, 1)), query_integer(&query, 2),
                              read_summary(&query, &(int){3})};
        if (declared && g_strcmp0(declared->version, benchmark->version) == 0)
            g_array_append_val(recalled, one);
    }
    return sql_check(store, error);
}

GPtrArray *store_contexts(Store *store, GError **error) {
    g_autoptr(GPtrArray) contexts = g_ptr_array_new_with_free_func((GDestroyNotify)context_free);
    g_auto(Query) query =
        sql_query(store, "SELECT DISTINCT machine, device, environment FROM runs", "");
    while (query_next(&query)) {
        Context *context = g_new(Context, 1);
        *context = context_of(query_text(&query, 0), query_text(&query, 1), query_text(&query, 2));
        g_ptr_array_add(contexts, context);
    }
    return sql_check(store, error) ? g_steal_pointer(&contexts) : NULL;
}

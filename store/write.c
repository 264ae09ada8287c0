/* Adds a run: the one way in which results enter a store. */
#include "store/sql.h"

static gint64 last_row(const Store *store) {
    return sqlite3_last_insert_rowid(store->connection);
}

static gint64 add_benchmark(Store *store, const Benchmark *benchmark) {
    g_autoptr(cJSON) object = benchmark_to_json(benchmark);
    g_autofree char *declaration = json_print(object);
    gint64 id = sql_run(store, "SELECT id FROM benchmarks WHERE declaration = ?", "t", declaration);
    if (id)
        return id;
    sql_run(store, "INSERT INTO benchmarks (declaration) VALUES (?)", "t", declaration);
    return last_row(store);
}

static gint64 run_on_measure(Store *store, const char *sql, const Result *result) {
    const Metric *metric = &result->metric;
    return sql_run(store, sql, "ttttii", result->cell->benchmark->name, result->cell->params,
                   metric->name, metric->unit, metric->better, metric->role);
}

static gint64 add_measure(Store *store, const Result *result) {
    gint64 id =
        run_on_measure(store,
                       "SELECT id FROM measures WHERE"
                       " (benchmark, params, metric, unit, better, role) = (?, ?, ?, ?, ?, ?)",
                       result);
    if (id)
        return id;
    run_on_measure(store, "INSERT INTO measures VALUES (NULL, ?, ?, ?, ?, ?, ?)", result);
    return last_row(store);
}

static GBytes *pack(GArray *array) {
    gsize item_size = g_array_get_element_size(array);
    void *items = g_memdup2(array->data, array->len * item_size);
    sql_little_endian(items, array->len, item_size);
    return g_bytes_new_take(items, array->len * item_size);
}

/* 0 when the result has nothing bulky. */
static gint64 add_details(Store *store, const Result *result) {
    if (result->samples->len == 0 && !result->details->child)
        return 0;
    g_autofree char *json = json_print(result->details);
    g_autoptr(GBytes) samples = pack(result->samples);
    g_autoptr(GBytes) round_sizes = pack(result->round_sizes);
    sql_run(store, "INSERT INTO details VALUES (NULL, ?, ?, ?)", "tbb", json, samples, round_sizes);
    return last_row(store);
}

static void add_result(Store *store, gint64 run, gint64 benchmark, const Result *result) {
    gint64 measure = add_measure(store, result);
    gint64 details = add_details(store, result);
    const Summary *summary = &result->summary;
    sql_run(
        store,
        "INSERT INTO results VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "llllitiidddidddd", run, measure, benchmark, details, result->status, result->reason,
        result->qualification, result->smoke, summary->value, summary->low, summary->high,
        summary->rounds, summary->linear.mean, summary->linear.variance, summary->log.mean,
        summary->log.variance);
}

static void add_run(Store *store, const Run *run) {
    g_autofree char *provenance = json_print(run->provenance);
    sql_run(store, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ttttttttilittt", run->id, run->invocation, run->purpose, run->context.machine,
            run->context.device, run->context.environment, run->commit, run->diff, run->source,
            run->started, run->partial, run->partner, run->failure, provenance);
    gint64 id = last_row(store);

    const Benchmark *current = NULL;
    gint64 benchmark = 0;
    EACH(const Result, result, run->results) {
        if (!current || result->cell->benchmark != current) {
            current = result->cell->benchmark;
            benchmark = add_benchmark(store, current);
        }
        add_result(store, id, benchmark, result);
    }
}

bool store_add_run(Store *store, const Run *run, GError **error) {
    sql_begin(store);
    if (!sql_run(store, "SELECT id FROM runs WHERE uuid = ?", "t", run->id))
        add_run(store, run);
    return sql_end(store, error);
}

/* Adds a run: the one way in which results enter a store. */
#include "store/sql.h"

#include "model/digest.h"

/* One transaction, and the rows that it has looked up. Its runs keep the keys alive. */
typedef struct {
    Store *store;
    GHashTable *states;   /* Result, by state -> id */
    GHashTable *measures; /* Result, by measure -> id */
    bool has_new_names;   /* to which notes may apply */
} Transaction;

static gboolean is_same_measure(gconstpointer a, gconstpointer b) {
    const Result *first = a, *second = b;
    return (first->cell == second->cell || cell_equal(first->cell, second->cell)) &&
           g_str_equal(first->metric.name, second->metric.name) &&
           g_str_equal(first->metric.unit, second->metric.unit) &&
           first->metric.better == second->metric.better &&
           first->metric.role == second->metric.role;
}

static guint state_hash(gconstpointer result) {
    return g_direct_hash(((const Result *)result)->cell->benchmark);
}

static gboolean is_same_state(gconstpointer a, gconstpointer b) {
    const Result *first = a, *second = b;
    return first->cell->benchmark == second->cell->benchmark && first->status == second->status &&
           first->smoke == second->smoke && first->qualification == second->qualification &&
           g_strcmp0(first->reason, second->reason) == 0;
}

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

static gint64 add_state(Transaction *transaction, const Result *result) {
    static const char *const STATEMENTS[] = {
        "SELECT id FROM states WHERE (benchmark, status, qualification, smoke) = (?1, ?2, ?4, ?5) "
        "AND reason IS ?3",
        "INSERT INTO states VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id"};
    gint64 benchmark = add_benchmark(transaction->store, result->cell->benchmark), id = 0;
    for (gsize i = 0; !id && i < G_N_ELEMENTS(STATEMENTS); i++)
        id = sql_run(transaction->store, STATEMENTS[i], "litii", benchmark, result->status,
                     result->reason, result->qualification, result->smoke);
    return id;
}

static gint64 run_on_measure(Store *store, const char *sql, const Result *result) {
    const Metric *metric = &result->metric;
    return sql_run(store, sql, "ttttii", result->cell->benchmark->name, result->cell->params,
                   metric->name, metric->unit, metric->better, metric->role);
}

static gint64 add_measure(Transaction *transaction, const Result *result) {
    Store *store = transaction->store;
    gint64 id =
        run_on_measure(store,
                       "SELECT id FROM measures WHERE"
                       " (benchmark, params, metric, unit, better, role) = (?, ?, ?, ?, ?, ?)",
                       result);
    if (id)
        return id;
    transaction->has_new_names = true;
    run_on_measure(store, "INSERT INTO measures VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?1)", result);
    if (last_row(store) > LAST_MEASURE && !store->failure)
        error_set(&store->failure, "%s has reached its limit of %d metrics of cells; start another",
                  store->path, LAST_MEASURE);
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

static gint64 look_up(Transaction *transaction, GHashTable *known, const Result *result,
                      gint64 (*add)(Transaction *, const Result *)) {
    gint64 id = GPOINTER_TO_INT(g_hash_table_lookup(known, result));
    if (!id)
        g_hash_table_insert(known, (void *)result, GINT_TO_POINTER(id = add(transaction, result)));
    return id;
}

typedef struct {
    gint64 measure;
    const Result *result;
} KeyedResult;

static int by_measure(const void *a, const void *b) {
    return (int)(((const KeyedResult *)a)->measure - ((const KeyedResult *)b)->measure);
}

/* In the order of their ids, which fills each page. */
static void add_results(Transaction *transaction, gint64 run, const GPtrArray *results) {
    g_autofree KeyedResult *keyed = g_new(KeyedResult, results->len + 1);
    for (guint i = 0; i < results->len; i++)
        keyed[i] = (KeyedResult){
            .measure = look_up(transaction, transaction->measures, results->pdata[i], add_measure),
            .result = results->pdata[i]};
    qsort(keyed, results->len, sizeof *keyed, by_measure);
    for (const KeyedResult *each = keyed; each < keyed + results->len; each++) {
        const Summary summary = summary_reduce(each->result->summary);
        sql_run(transaction->store,
                "INSERT INTO results VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)",
                "llldddidddd", sql_result_id(run, each->measure),
                look_up(transaction, transaction->states, each->result, add_state),
                add_details(transaction->store, each->result), summary.value, summary.low,
                summary.high, summary.rounds, summary.linear.variance, summary.linear.mean,
                summary.log.mean, summary.log.variance);
    }
}

static void add_run(Transaction *transaction, const Run *run) {
    Store *store = transaction->store;
    const Context *context = &run->context;
    if (!sql_run(store, "SELECT 1 FROM commits WHERE hash = ?", "t", run->commit))
        sql_damaged(store, "a run's commit is missing");
    transaction->has_new_names |=
        sql_run(store,
                "INSERT INTO contexts VALUES (?1, ?2, ?3, ?1, ?2, ?3) ON CONFLICT DO NOTHING "
                "RETURNING 1",
                "ttt", context->machine, context->device, context->environment) != 0;
    g_autofree char *provenance = json_print(run->provenance);
    g_autofree char *digest = run->sha256 ? g_strdup(run->sha256) : run_digest(run);
    sql_run(store, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ttttttttilitttt", run->id, run->invocation, run->purpose, context->machine,
            context->device, context->environment, run->commit, run->diff, run->source,
            run->started, run->partial, run->partner, run->failure, digest, provenance);
    add_results(transaction, last_row(store), run->results);
}

bool store_add(Store *store, const WriteBatch *batch, WriteCounts *written, GError **error) {
    g_autoptr(GHashTable) states = g_hash_table_new(state_hash, is_same_state);
    g_autoptr(GHashTable) measures = g_hash_table_new(series_hash, is_same_measure);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Transaction transaction = {.store = store, .states = states, .measures = measures};
    WriteCounts after = *written;
    sql_begin(store);
    EACH(const Commit, commit, batch->commits ? batch->commits : none)
        sql_add_commit(store, commit);
    EACH(const Run, run, batch->runs ? batch->runs : none) {
        if (sql_run(store, "SELECT id FROM runs WHERE uuid = ?", "t", run->id)) {
            after.present++;
            continue;
        }
        add_run(&transaction, run);
        after.runs++;
        after.results += run->results->len;
    }
    EACH(const Note, note, batch->notes ? batch->notes : none)
        after.notes += sql_add_note(store, note);
    if ((transaction.has_new_names || after.notes > written->notes) &&
        sql_run(store, "SELECT 1 FROM notes", ""))
        sql_apply_notes(store);
    if (!sql_end(store, error))
        return false;
    *written = after;
    return true;
}

bool store_add_run(Store *store, const Run *run, WriteCounts *written, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, (void *)run);
    return store_add(store, &(WriteBatch){.runs = runs}, written, error);
}

bool store_add_commits(Store *store, const GPtrArray *commits, GError **error) {
    return store_add(store, &(WriteBatch){.commits = commits}, &(WriteCounts){0}, error);
}

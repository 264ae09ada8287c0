/* Adds commits, runs and notes. store_add() is the only way in which anything enters a store. */
#include "store/store.h"

#include "base/json.h"
#include "model/benchmark.h"
#include "model/digest.h"
#include "model/record.h"
#include "store/columns.h"
#include "store/sql.h"

#include <stdlib.h>

/* One call of store_add(). The two tables cache the ids of rows that many results share. Their keys
 * are Results of the batch, which outlives them. */
typedef struct {
    Store *store;
    GHashTable *state_ids;      /* a Result with that state -> the id in "states" */
    GHashTable *series_key_ids; /* a Result with that series key -> the id in "measures" */
    bool has_new_names; /* whether it added a context or series key, which a note may rename */
    WriteCounts counts; /* the caller's totals, as they will be if the transaction commits */
} Transaction;

static gboolean series_key_equal(gconstpointer a, gconstpointer b) {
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

static gboolean state_equal(gconstpointer a, gconstpointer b) {
    const Result *first = a, *second = b;
    return first->cell->benchmark == second->cell->benchmark && first->status == second->status &&
           first->smoke == second->smoke && first->qualification == second->qualification &&
           g_strcmp0(first->reason, second->reason) == 0;
}

static gint64 last_inserted_row(const Store *store) {
    return sqlite3_last_insert_rowid(store->connection);
}

static gint64 find_or_add_benchmark(Store *store, const Benchmark *benchmark) {
    g_autoptr(cJSON) object = benchmark_to_json(benchmark);
    g_autofree char *declaration = json_print(object);
    gint64 id = sql_run(store, "SELECT id FROM benchmarks WHERE declaration = ?", "t", declaration);
    if (id)
        return id;
    sql_run(store, "INSERT INTO benchmarks (declaration) VALUES (?)", "t", declaration);
    return last_inserted_row(store);
}

/* Runs a statement whose arguments are the columns of a result's state. */
static gint64 run_with_state(Store *store, const char *sql, gint64 benchmark_id,
                             const Result *result) {
    return sql_run(store, sql, "litii", benchmark_id, result->status, result->reason,
                   result->qualification, result->smoke);
}

static gint64 find_or_add_state(Transaction *transaction, const Result *result) {
    gint64 id = GPOINTER_TO_INT(g_hash_table_lookup(transaction->state_ids, result));
    if (id)
        return id;
    Store *store = transaction->store;
    gint64 benchmark_id = find_or_add_benchmark(store, result->cell->benchmark);
    id = run_with_state(store,
                        "SELECT id FROM states WHERE reason IS ?3"
                        " AND (benchmark, status, qualification, smoke) = (?1, ?2, ?4, ?5)",
                        benchmark_id, result);
    if (!id)
        id = run_with_state(store, "INSERT INTO states VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
                            benchmark_id, result);
    g_hash_table_insert(transaction->state_ids, (void *)result, GINT_TO_POINTER(id));
    return id;
}

/* Runs a statement whose arguments are the columns of a result's series key. */
static gint64 run_with_series_key(Store *store, const char *sql, const Result *result) {
    const Metric *metric = &result->metric;
    return sql_run(store, sql, "ttttii", result->cell->benchmark->name, result->cell->params,
                   metric->name, metric->unit, metric->better, metric->role);
}

static gint64 add_series_key(Store *store, const Result *result) {
    run_with_series_key(store, "INSERT INTO measures VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?1)",
                        result);
    gint64 id = last_inserted_row(store);
    if (id > LAST_SERIES_KEY_ID && !store->failure)
        error_set(&store->failure, "%s has reached its limit of %d metrics of cells; start another",
                  store->path, LAST_SERIES_KEY_ID);
    return id;
}

static gint64 find_or_add_series_key(Transaction *transaction, const Result *result) {
    gint64 id = GPOINTER_TO_INT(g_hash_table_lookup(transaction->series_key_ids, result));
    if (id)
        return id;
    id =
        run_with_series_key(transaction->store,
                            "SELECT id FROM measures WHERE"
                            " (benchmark, params, metric, unit, better, role) = (?, ?, ?, ?, ?, ?)",
                            result);
    if (!id) {
        id = add_series_key(transaction->store, result);
        transaction->has_new_names = true;
    }
    g_hash_table_insert(transaction->series_key_ids, (void *)result, GINT_TO_POINTER(id));
    return id;
}

/* Returns the id of the new row, or 0 if the result has neither samples nor details. */
static gint64 add_details(Store *store, const Result *result) {
    if (result->samples->len == 0 && !result->details->child)
        return 0;
    g_autofree char *json = json_print(result->details);
    g_auto(SampleColumns) columns = sample_columns_of(result);
    sql_run(store, "INSERT INTO details (json, " SAMPLE_COLUMNS ") VALUES (?, ?, ?, ?, ?)", "tbbbl",
            json, columns.samples, columns.round_sizes, columns.floats, (gint64)columns.round_size);
    return last_inserted_row(store);
}

typedef struct {
    gint64 series_key_id;
    const Result *result;
} KeyedResult;

/* A statement takes longer to start than to insert a result, so most insert many. OR FAIL spares
 * SQLite a journal for undoing one statement, since a failure undoes the whole transaction. */
#define INSERT_RESULTS "INSERT OR FAIL INTO results VALUES "
#define ONE_RESULT "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define FIVE_TIMES(values) values "," values "," values "," values "," values
enum { MANY_RESULTS = 25 };

/* `count` is 1 or MANY_RESULTS. */
static void insert_results(Transaction *transaction, gint64 run_row, const KeyedResult *keyed,
                           guint count) {
    const char *sql =
        count == 1 ? INSERT_RESULTS ONE_RESULT : INSERT_RESULTS FIVE_TIMES(FIVE_TIMES(ONE_RESULT));
    g_auto(Query) query = sql_query(transaction->store, sql, "");
    for (guint i = 0; i < count; i++) {
        const Result *result = keyed[i].result;
        gint64 details_id = add_details(transaction->store, result);
        gint64 state_id = find_or_add_state(transaction, result);
        const Summary summary = summary_strip_derived(result->summary);
        query_bind(&query, "llrdddidddd", result_id_of(run_row, keyed[i].series_key_id), state_id,
                   details_id, summary.value, summary.low, summary.high, summary.rounds,
                   summary.linear.variance, summary.linear.mean, summary.log.mean,
                   summary.log.variance);
    }
    query_next(&query);
}

static int order_by_series_key_id(const void *first, const void *second) {
    const KeyedResult *a = first, *b = second;
    return (int)(a->series_key_id - b->series_key_id);
}

/* Results are inserted in the order of their ids, because SQLite then fills each page. */
static void add_results(Transaction *transaction, gint64 run_row, const GPtrArray *results) {
    if (results->len == 0)
        return;
    g_autofree KeyedResult *keyed = g_new(KeyedResult, results->len);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = results->pdata[i];
        keyed[i] = (KeyedResult){.series_key_id = find_or_add_series_key(transaction, result),
                                 .result = result};
    }
    qsort(keyed, results->len, sizeof *keyed, order_by_series_key_id);
    for (guint first = 0, count = 0; first < results->len; first += count) {
        count = results->len - first >= MANY_RESULTS ? MANY_RESULTS : 1;
        insert_results(transaction, run_row, keyed + first, count);
    }
}

static void add_context(Transaction *transaction, const Context *context) {
    bool is_new = sql_run(transaction->store,
                          "INSERT INTO contexts VALUES (?1, ?2, ?3, ?1, ?2, ?3)"
                          " ON CONFLICT DO NOTHING RETURNING 1",
                          "ttt", context->machine, context->device, context->environment);
    if (is_new)
        transaction->has_new_names = true;
}

static void add_run(Transaction *transaction, const Run *run) {
    Store *store = transaction->store;
    bool is_pruned = sql_run(store, "SELECT 1 FROM pruned WHERE run = ?", "t", run->id);
    if (!is_pruned)
        sql_add_profiles(store, run);
    if (is_pruned || sql_run(store, "SELECT id FROM runs WHERE uuid = ?", "t", run->id)) {
        transaction->counts.present++;
        return;
    }
    if (!sql_run(store, "SELECT 1 FROM commits WHERE hash = ?", "t", run->commit))
        sql_damaged(store, "a run's commit is missing");

    const Context *context = &run->context;
    add_context(transaction, context);
    g_autofree char *provenance = json_print(run->provenance);
    g_autofree char *digest = run->sha256 ? g_strdup(run->sha256) : run_digest(run);
    sql_run(store, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "ttttttttilitttt", run->id, run->invocation, run->purpose, context->machine,
            context->device, context->environment, run->commit, run->diff, run->source,
            run->started, run->partial, run->partner, run->failure, digest, provenance);
    add_results(transaction, last_inserted_row(store), run->results);
    transaction->counts.runs++;
    transaction->counts.results += run->results->len;
}

static void add_batch(Transaction *transaction, const WriteBatch *batch) {
    Store *store = transaction->store;
    if (batch->commits) {
        EACH(const Commit, commit, batch->commits)
            sql_add_commit(store, commit);
    }
    if (batch->runs) {
        EACH(const Run, run, batch->runs)
            add_run(transaction, run);
    }
    if (batch->notes) {
        EACH(const Note, note, batch->notes)
            if (sql_add_note(store, note))
                transaction->counts.notes++;
    }
}

bool store_add(Store *store, const WriteBatch *batch, WriteCounts *written, GError **error) {
    g_autoptr(GHashTable) state_ids = g_hash_table_new(state_hash, state_equal);
    g_autoptr(GHashTable) series_key_ids = g_hash_table_new(series_hash, series_key_equal);
    Transaction transaction = {.store = store,
                               .state_ids = state_ids,
                               .series_key_ids = series_key_ids,
                               .counts = *written};
    sql_begin(store);
    add_batch(&transaction, batch);
    bool has_new_notes = transaction.counts.notes > written->notes;
    if ((has_new_notes || transaction.has_new_names) && sql_run(store, "SELECT 1 FROM notes", ""))
        sql_apply_notes(store);
    if (!sql_end(store, error))
        return false;
    *written = transaction.counts;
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

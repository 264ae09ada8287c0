/* Reads runs and their results, as the model's Run and Result. scan.c is the faster way to read
 * many results. */
#include "store/store.h"

#include "base/json.h"
#include "model/benchmark.h"
#include "model/record.h"
#include "store/columns.h"
#include "store/result_header.h"
#include "store/sql.h"

#define RUN_COLUMNS                                                                                \
    "id, uuid, invocation, purpose, machine, device, environment, commit_hash, diff, source,"      \
    " started, partial, partner, failure, sha256"
#define SELECT_RUNS "SELECT " RUN_COLUMNS ", provenance FROM "

/* Reads RUN_COLUMNS, and the provenance if the query has a further column. */
static Run *read_run(const Query *query) {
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
    run->source = query_enum(query, column++, SOURCE_NAMES);
    run->started = query_integer(query, column++);
    run->partial = query_integer(query, column++);
    run->partner = g_strdup(query_optional_text(query, column++));
    run->failure = g_strdup(query_optional_text(query, column++));
    run->sha256 = g_strdup(query_text(query, column++));
    if (column < sqlite3_column_count(query->statement))
        run->provenance = query_json_object(query, column);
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

Run *store_find_run(Store *store, const char *id, GError **error) {
    g_auto(Query) query = sql_query(store, SELECT_RUNS "shown_runs WHERE uuid = ?", "t", id);
    g_autoptr(GPtrArray) runs = read_runs(&query, error);
    if (runs && runs->len == 0)
        error_set(error, "%s has no run %s", store_path(store), id);
    return runs && runs->len > 0 ? g_ptr_array_steal_index(runs, 0) : NULL;
}

GPtrArray *store_runs_without_provenance(Store *store, GError **error) {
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

GPtrArray *store_list_recorded_runs(Store *store, GError **error) {
    g_auto(Query) query = sql_query(
        store, "SELECT " RUN_COLUMNS " FROM runs WHERE uuid NOT IN pruned ORDER BY started, uuid",
        "");
    return read_runs(&query, error);
}

GPtrArray *store_list_all_runs(Store *store, GError **error) {
    g_auto(Query) query = sql_query(store, "SELECT " RUN_COLUMNS " FROM runs ORDER BY id", "");
    return read_runs(&query, error);
}

/* Returns a number that no row id of a run exceeds, without reading the table, or 0 if even that
 * fails. Rows are numbered without gaps, so the size of the file limits their ids. */
static gint64 bound_run_rows(Store *store) {
    enum { LEAST_ROW_BYTES = 100 };
    gint64 file_bytes = sql_run(
        store, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", "");
    sql_finish(store, NULL);
    return file_bytes / LEAST_ROW_BYTES;
}

/* A scan of the table stops at the first damaged page. Looking up one row at a time touches only
 * the pages that lead to that row, so a failure loses no other. */
GPtrArray *store_salvage_runs(Store *store) {
    GPtrArray *runs = run_array_new();
    gint64 last_row = bound_run_rows(store);
    for (gint64 row = 1; row <= last_row; row++) {
        g_auto(Query) query =
            sql_query(store, "SELECT " RUN_COLUMNS " FROM runs WHERE id = ?", "l", row);
        g_autoptr(Run) run = query_next(&query) ? read_run(&query) : NULL;
        if (run && !sql_run(store, "SELECT 1 FROM pruned WHERE run = ?", "t", run->id))
            g_ptr_array_add(runs, g_steal_pointer(&run));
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

GStrv store_metric_names(Store *store, GError **error) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(Query) query = sql_query(store, "SELECT DISTINCT metric FROM measures ORDER BY 1", "");
    while (query_next(&query))
        g_strv_builder_add(names, query_text(&query, 0));
    return sql_finish(store, error) ? g_strv_builder_end(names) : NULL;
}

/* Whether no round is empty, and the rounds add up to the samples. */
static bool rounds_match_samples(const Result *result) {
    guint64 total = 0;
    for (guint i = 0; i < result->round_sizes->len; i++) {
        guint32 size = g_array_index(result->round_sizes, guint32, i);
        if (size == 0)
            return false;
        total += size;
    }
    return total == result->samples->len;
}

static void load_details(Store *store, gint64 details_id, Result *result) {
    g_auto(Query) query = sql_query(
        store, "SELECT json, " SAMPLE_COLUMNS " FROM details WHERE id = ?", "l", details_id);
    if (!query_next(&query)) {
        sql_damaged(store, "a result has lost its details");
        return;
    }
    cJSON_Delete(result->details);
    result->details = query_json_object(&query, 0);
    query_samples_into(&query, 1, result);
    if (!rounds_match_samples(result))
        sql_damaged(store, "a result does not fit its samples");
}

#define SELECT_RESULTS                                                                             \
    "SELECT id, state, details, " SUMMARY_COLUMNS " FROM results WHERE id BETWEEN ? AND ?"

/* Reads a row of SELECT_RESULTS. Returns NULL if the store is too damaged to give its cell. */
static Result *read_result(const Query *query, NameView view) {
    int column = 0;
    gint64 series_key_id = result_id_series_key(query_integer(query, column++));
    gint64 state_id = query_integer(query, column++), details_id = query_integer(query, column++);
    const ResultHeader *header = sql_result_header(query->store, series_key_id, state_id, view);
    if (!header)
        return NULL;
    Result *result = result_new(header->cell, &header->metric);
    result->series_key_id = (guint)series_key_id;
    result->state_id = (guint)state_id;
    result->status = header->status;
    result->reason = g_strdup(header->reason);
    result->qualification = header->qualification;
    result->smoke = header->smoke;
    result->summary = query_summary(query, &column);
    if (details_id)
        load_details(query->store, details_id, result);
    return result;
}

static Query select_results(Store *store, const Run *run, NameView view) {
    gint64 first = result_id_of(run->row, 0), last = result_id_of(run->row, LAST_SERIES_KEY_ID);
    if (view == AS_RECORDED ||
        !sql_run(store, "SELECT 1 FROM removals WHERE run = ?", "t", run->id))
        return sql_query(store, SELECT_RESULTS, "ll", first, last);
    return sql_query(store,
                     SELECT_RESULTS
                     " AND (SELECT benchmark FROM measures WHERE id = measure)"
                     " NOT IN (SELECT benchmark FROM removals WHERE removals.run = ?)",
                     "llt", first, last, run->id);
}

static bool load_results(Store *store, Run *run, NameView view, GError **error) {
    g_auto(Query) query = select_results(store, run, view);
    while (query_next(&query)) {
        Result *result = read_result(&query, view);
        if (result)
            run_add(run, result);
    }
    return sql_finish(store, error);
}

bool store_load_results(Store *store, Run *run, GError **error) {
    return load_results(store, run, AS_SHOWN, error);
}

Run *store_load_recorded_run(Store *store, const Run *listed, GError **error) {
    g_auto(Query) query = sql_query(store, SELECT_RUNS "runs WHERE id = ?", "l", listed->row);
    if (!query_next(&query)) {
        sql_damaged(store, "a run has gone");
        sql_finish(store, error);
        return NULL;
    }
    g_autoptr(Run) run = read_run(&query);
    if (!sql_finish(store, error) || !load_results(store, run, AS_RECORDED, error))
        return NULL;
    return g_steal_pointer(&run);
}

GHashTable *store_benchmark_versions(Store *store, GError **error) {
    g_autoptr(GHashTable) versions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_auto(Query) query = sql_query(store,
                                    "SELECT id, (SELECT shown FROM measures WHERE benchmark = "
                                    "json_extract(declaration, '$.name'))"
                                    " AS shown FROM benchmarks WHERE shown IS NOT NULL ORDER BY id",
                                    "");
    while (query_next(&query)) {
        const Benchmark *benchmark =
            sql_benchmark(store, query_integer(&query, 0), query_text(&query, 1), AS_SHOWN);
        if (!benchmark || !benchmark->version)
            continue;
        if (!g_hash_table_contains(versions, benchmark->name))
            g_hash_table_insert(versions, g_strdup(benchmark->name),
                                g_ptr_array_new_with_free_func(g_free));
        g_ptr_array_add(g_hash_table_lookup(versions, benchmark->name),
                        g_strdup(benchmark->version));
    }
    return sql_finish(store, error) ? g_steal_pointer(&versions) : NULL;
}

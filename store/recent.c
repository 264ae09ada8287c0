/* Reads the latest values of one series, from which a comparison estimates the noise between runs.
 *
 * The results have no index by series. So this first lists the context's latest runs, and then
 * looks up the series' result in each of them by its id. */
#include "store/store.h"

#include "model/benchmark.h"
#include "store/columns.h"
#include "store/sql.h"

#include <math.h>

/* The runs in which a series is looked for, newest first. Every series of a comparison asks for the
 * same ones, so they are cached. */
typedef struct {
    GArray *runs;     /* RecentValue, without a summary */
    GString *row_ids; /* a JSON array, for SQLite's json_each() */
} RecentRuns;

void sql_free_recent_runs(void *data) {
    RecentRuns *recent_runs = data;
    g_array_unref(recent_runs->runs);
    g_string_free(recent_runs->row_ids, TRUE);
    g_free(recent_runs);
}

/* The limit of ten runs for each value wanted bounds the search for a series that is new, or seldom
 * measured. Of a pairing only the later side counts, because both sides met the machine in the same
 * state. Each recorded context is searched through its index, whereas the view shown_runs would
 * sort all of its runs. */
static RecentRuns *read_recent_runs(Store *store, const Context *context, gint64 until,
                                    guint most) {
    RecentRuns *recent_runs = g_new(RecentRuns, 1);
    *recent_runs = (RecentRuns){.runs = g_array_new(FALSE, FALSE, sizeof(RecentValue)),
                                .row_ids = g_string_new("[")};
    g_auto(Query) query = sql_query(
        store,
        "SELECT id, commit_hash || ' ' || ifnull(diff, ''), started, provenance,"
        " partner IS NOT NULL FROM contexts AS c"
        " CROSS JOIN runs ON id IN (SELECT id FROM runs AS r"
        "  WHERE (machine, device, environment) = (c.machine, c.device, c.environment)"
        "  AND started <= ?4 AND NOT partial"
        "  AND (partner IS NULL OR started > (SELECT started FROM runs WHERE uuid = r.partner))"
        "  AND NOT EXISTS (SELECT 1 FROM removals WHERE (run, benchmark) = (uuid, ''))"
        "  ORDER BY started DESC, uuid DESC LIMIT 10 * ?5)"
        " WHERE (shown_machine, shown_device, shown_environment) = (?1, ?2, ?3)"
        " ORDER BY started DESC, uuid DESC LIMIT 10 * ?5",
        "tttll", context->machine, context->device, context->environment, until, (gint64)most);
    while (query_next(&query)) {
        if (recent_runs->runs->len > 0)
            g_string_append_c(recent_runs->row_ids, ',');
        g_string_append(recent_runs->row_ids, query_text(&query, 0));
        g_autoptr(cJSON) provenance = query_json_object(&query, 3);
        const RecentValue run = {.revision = g_intern_string(query_text(&query, 1)),
                                 .started = query_integer(&query, 2),
                                 .is_paired = query_integer(&query, 4),
                                 .readings = control_readings_in(provenance)};
        g_array_append_val(recent_runs->runs, run);
    }
    g_string_append_c(recent_runs->row_ids, ']');
    return recent_runs;
}

/* Lends the runs from the store's cache, until the call in progress ends. */
static const RecentRuns *find_recent_runs(Store *store, const Context *context, gint64 until,
                                          guint most) {
    g_autofree char *key = g_strdup_printf("%s\n%s\n%s\n%" G_GINT64_FORMAT " %u", context->machine,
                                           context->device, context->environment, until, most);
    RecentRuns *recent_runs = g_hash_table_lookup(store->recent_runs, key);
    if (!recent_runs) {
        recent_runs = read_recent_runs(store, context, until, most);
        g_hash_table_insert(store->recent_runs, g_steal_pointer(&key), recent_runs);
    }
    return recent_runs;
}

bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error) {
    const RecentRuns *recent_runs = find_recent_runs(store, context, until, most);
    const Metric *metric = &result->metric;
    const Benchmark *benchmark = result->cell->benchmark;
    /* `own` has the ids of the series' keys, of which a rename may have joined several. In
     * `earlier`, the key is an index into the recent runs, and the value is that run's row id. */
    g_auto(Query) query =
        sql_query(store,
                  "WITH own AS MATERIALIZED (SELECT id, benchmark FROM measures"
                  " WHERE (shown, params, " METRIC_COLUMNS ") = (?, ?, ?, ?, ?, ?))"
                  " SELECT earlier.key, states.benchmark, results." SUMMARY_COLUMNS
                  " FROM json_each(?) AS earlier CROSS JOIN own"
                  " CROSS JOIN results ON results.id = earlier.value << 24 | own.id"
                  " CROSS JOIN states ON states.id = state WHERE status = ? AND reason IS NULL"
                  " AND NOT (EXISTS (SELECT 1 FROM removals) AND EXISTS (SELECT 1 FROM removals"
                  " WHERE removals.run = (SELECT uuid FROM runs WHERE id = earlier.value)"
                  " AND removals.benchmark = own.benchmark))",
                  "ttttiiti", benchmark->name, result->cell->params, metric->name, metric->unit,
                  metric->better, metric->role, recent_runs->row_ids->str, STATUS_OK);
    guint taken = 0;
    while (taken < most && query_next(&query)) {
        int column = 0;
        gint64 run_index = query_integer(&query, column++);
        gint64 benchmark_id = query_integer(&query, column++);
        const Benchmark *declared = sql_benchmark(store, benchmark_id, benchmark->name, AS_SHOWN);
        if (!declared || g_strcmp0(declared->version, benchmark->version) != 0)
            continue;
        RecentValue value = g_array_index(recent_runs->runs, RecentValue, run_index);
        value.summary = query_summary(&query, &column);
        g_array_append_val(recent, value);
        taken++;
    }
    return sql_finish(store, error);
}

GPtrArray *store_recent_provenance(Store *store, const Context *context, guint most,
                                   GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    g_auto(Query) query =
        sql_query(store,
                  "SELECT provenance FROM runs WHERE id IN (SELECT id FROM runs"
                  " WHERE (machine, device) = (?1, ?2) ORDER BY started DESC LIMIT ?3)"
                  " ORDER BY started DESC",
                  "ttl", context->machine, context->device, (gint64)most);
    while (query_next(&query))
        g_ptr_array_add(found, query_json_object(&query, 0));
    return sql_finish(store, error) ? g_steal_pointer(&found) : NULL;
}

GArray *store_recent_readings(Store *store, const Context *context, guint most, GError **error) {
    g_autoptr(GPtrArray) recent = store_recent_provenance(store, context, 10 * most, error);
    if (!recent)
        return NULL;
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(ControlReadings));
    EACH(const cJSON, provenance, recent) {
        const ControlReadings own = control_readings_in(provenance);
        if (!isnan(own.disturbed) && readings->len < most)
            g_array_append_val(readings, own);
    }
    return readings;
}

/* Reads the latest values of one series. */
#include "store/sql.h"

/* The runs of a context in which a series is looked for, newest first. Every series of a comparison
 * asks for the same ones. */
typedef struct {
    GArray *runs; /* RecentValue, without a summary */
    GString *ids; /* their row ids, as JSON */
} RecentRuns;

void sql_free_recent_runs(void *recent_runs) {
    g_array_unref(((RecentRuns *)recent_runs)->runs);
    g_string_free(((RecentRuns *)recent_runs)->ids, TRUE);
    g_free(recent_runs);
}

/* The limit bounds the search for a series that is young, or seldom measured. A pairing counts
 * once, since its two sides met the same machine at the same moment. Each recorded context is
 * searched by its index: shown_runs would sort all of its runs. */
static const RecentRuns *find_recent_runs(Store *store, const Context *context, gint64 until,
                                          guint most) {
    g_autofree char *key = g_strdup_printf("%s\n%s\n%s\n%" G_GINT64_FORMAT " %u", context->machine,
                                           context->device, context->environment, until, most);
    RecentRuns *recent_runs = g_hash_table_lookup(store->recent_runs, key);
    if (recent_runs)
        return recent_runs;
    recent_runs = g_new(RecentRuns, 1);
    *recent_runs = (RecentRuns){.runs = g_array_new(FALSE, FALSE, sizeof(RecentValue)),
                                .ids = g_string_new("[")};
    g_hash_table_insert(store->recent_runs, g_steal_pointer(&key), recent_runs);
    g_auto(Query) query = sql_query(
        store,
        "SELECT id, commit_hash || ' ' || ifnull(diff, ''), started FROM contexts AS c"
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
        g_string_append_printf(recent_runs->ids, "%s%s", recent_runs->runs->len > 0 ? "," : "",
                               query_text(&query, 0));
        g_array_append_vals(recent_runs->runs,
                            &(RecentValue){.revision = g_intern_string(query_text(&query, 1)),
                                           .started = query_integer(&query, 2)},
                            1);
    }
    g_string_append_c(recent_runs->ids, ']');
    return recent_runs;
}

bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error) {
    const RecentRuns *recent_runs = find_recent_runs(store, context, until, most);
    const Metric *metric = &result->metric;
    const Benchmark *benchmark = result->cell->benchmark;
    g_auto(Query) query =
        sql_query(store,
                  "WITH own AS MATERIALIZED (SELECT id, benchmark FROM measures"
                  " WHERE (shown, params, " METRIC_COLUMNS ") = (?, ?, ?, ?, ?, ?))"
                  " SELECT earlier.key, states.benchmark, results." SUMMARY_COLUMNS
                  " FROM json_each(?) AS earlier CROSS JOIN own"
                  " CROSS JOIN results ON results.id = earlier.value << 24 | own.id"
                  " CROSS JOIN states ON states.id = state WHERE status = ?"
                  " AND NOT (EXISTS (SELECT 1 FROM removals) AND EXISTS (SELECT 1 FROM removals"
                  " WHERE removals.run = (SELECT uuid FROM runs WHERE id = earlier.value)"
                  " AND removals.benchmark = own.benchmark))",
                  "ttttiiti", benchmark->name, result->cell->params, metric->name, metric->unit,
                  metric->better, metric->role, recent_runs->ids->str, STATUS_OK);
    for (guint taken = 0; taken < most && query_next(&query);) {
        const Benchmark *declared =
            sql_benchmark(store, query_integer(&query, 1), benchmark->name, AS_SHOWN);
        RecentValue one = g_array_index(recent_runs->runs, RecentValue, query_integer(&query, 0));
        one.summary = query_summary(&query, &(int){2});
        if (declared && g_strcmp0(declared->version, benchmark->version) == 0) {
            g_array_append_val(recent, one);
            taken++;
        }
    }
    return sql_finish(store, error);
}

/* Reads the latest values of one series, from which a comparison estimates the noise between runs.
 *
 * The results have no index by series. So this first lists the context's latest runs, and then
 * looks up the series' result in each of them by its id. */
#include "store/store.h"

#include "model/benchmark.h"
#include "store/columns.h"
#include "store/result_header.h"
#include "store/sql.h"

#include <math.h>

/* A series that is new, or seldom measured, is looked for in so many runs for each value wanted. */
enum { RUNS_PER_VALUE = 10 };

/* A run in which a series is looked for. */
typedef struct {
    gint64 row;
    bool has_removals;
    RecentValue value; /* without a summary */
} RecentRun;

/* Returns RecentRuns, newest first. Of a pairing only the later side counts, because both sides met
 * the machine in the same state. Each recorded context is searched through its index, whereas the
 * view shown_runs would sort all of its runs. */
static GArray *read_recent_runs(Store *store, const Context *context, gint64 until, gint64 limit) {
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(RecentRun));
    g_auto(Query) query = sql_query(
        store,
        "SELECT id, EXISTS (SELECT 1 FROM removals WHERE run = uuid),"
        " commit_hash || ' ' || ifnull(diff, ''), started, partner IS NOT NULL, provenance"
        " FROM contexts AS c CROSS JOIN runs ON id IN (SELECT id FROM runs AS r"
        "  WHERE (machine, device, environment) = (c.machine, c.device, c.environment)"
        "  AND started <= ?4 AND NOT partial"
        "  AND (partner IS NULL OR started > (SELECT started FROM runs WHERE uuid = r.partner))"
        "  AND NOT EXISTS (SELECT 1 FROM removals WHERE (run, benchmark) = (uuid, ''))"
        "  ORDER BY started DESC, uuid DESC LIMIT ?5)"
        " WHERE (shown_machine, shown_device, shown_environment) = (?1, ?2, ?3)"
        " ORDER BY started DESC, uuid DESC LIMIT ?5",
        "tttll", context->machine, context->device, context->environment, until, limit);
    while (query_next(&query)) {
        g_autoptr(cJSON) provenance = query_json_object(&query, 5);
        const RecentRun run = {.row = query_integer(&query, 0),
                               .has_removals = query_integer(&query, 1),
                               .value = {.revision = g_intern_string(query_text(&query, 2)),
                                         .started = query_integer(&query, 3),
                                         .is_paired = query_integer(&query, 4),
                                         .readings = control_readings_in(provenance)}};
        g_array_append_val(runs, run);
    }
    return runs;
}

/* Lends the runs until the call in progress ends. Every series of a comparison asks for the same
 * ones, so they are cached. */
static const GArray *find_recent_runs(Store *store, const Context *context, gint64 until,
                                      gint64 limit) {
    g_autofree char *key =
        g_strdup_printf("%s\n%s\n%s\n%" G_GINT64_FORMAT " %" G_GINT64_FORMAT, context->machine,
                        context->device, context->environment, until, limit);
    GArray *runs = g_hash_table_lookup(store->recent_runs, key);
    if (!runs) {
        runs = read_recent_runs(store, context, until, limit);
        g_hash_table_insert(store->recent_runs, g_steal_pointer(&key), runs);
    }
    return runs;
}

/* Returns the ids of the keys of a result's series, of which a rename may have joined several. */
static GArray *find_series_keys(Store *store, const Result *result) {
    const Metric *metric = &result->metric;
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(Query) query = sql_query(store,
                                    "SELECT id FROM measures WHERE (shown, params, " METRIC_COLUMNS
                                    ") = (?, ?, ?, ?, ?, ?)",
                                    "ttttii", result->cell->benchmark->name, result->cell->params,
                                    metric->name, metric->unit, metric->better, metric->role);
    while (query_next(&query))
        g_array_append_vals(ids, &(gint64){query_integer(&query, 0)}, 1);
    return ids;
}

static bool is_removed(Store *store, const RecentRun *run, gint64 series_key_id) {
    return run->has_removals &&
           sql_run(store,
                   "SELECT 1 FROM runs, measures, removals WHERE runs.id = ? AND measures.id = ?"
                   " AND (removals.run, removals.benchmark) = (uuid, measures.benchmark)",
                   "ll", run->row, series_key_id);
}

/* The search for the values of one series. Each of its keys in each run is a candidate, and those
 * are numbered from the newest run on. */
typedef struct {
    const GArray *runs; /* RecentRun */
    const GArray *keys; /* gint64 */
    const char *version;
    GArray *found;  /* RecentValue */
    guint64 wanted; /* the length of `found` at which the search ends */
} SeriesSearch;

static const RecentRun *run_of(const SeriesSearch *search, guint candidate) {
    return &g_array_index(search->runs, RecentRun, candidate / search->keys->len);
}

/* Returns the id that a candidate's result has if it exists, or 0 past the last candidate. */
static gint64 result_id_of_candidate(const SeriesSearch *search, guint candidate) {
    if (candidate >= search->runs->len * search->keys->len)
        return 0;
    return result_id_of(run_of(search, candidate)->row,
                        g_array_index(search->keys, gint64, candidate % search->keys->len));
}

static bool counts(Store *store, const SeriesSearch *search, const RecentRun *run,
                   gint64 series_key_id, gint64 state_id) {
    const ResultHeader *header = sql_result_header(store, series_key_id, state_id, AS_SHOWN);
    return header && header->status == STATUS_OK && !header->reason &&
           g_strcmp0(header->cell->benchmark->version, search->version) == 0 &&
           !is_removed(store, run, series_key_id);
}

/* Tries MANY_ROWS candidates. The outer join gives a row for each, in their order. */
static void try_candidates(Store *store, const SeriesSearch *search, guint first) {
    g_auto(Query) query =
        sql_query(store,
                  "SELECT id, state, " SUMMARY_COLUMNS
                  " FROM (VALUES " MANY_TIMES("(?)") ") LEFT JOIN results ON id = column1",
                  "");
    for (guint i = 0; i < MANY_ROWS; i++)
        query_bind(&query, "r", result_id_of_candidate(search, first + i));
    for (guint candidate = first; search->found->len < search->wanted && query_next(&query);
         candidate++) {
        int column = 0;
        gint64 id = query_integer(&query, column++), state_id = query_integer(&query, column++);
        if (!id ||
            !counts(store, search, run_of(search, candidate), result_id_series_key(id), state_id))
            continue;
        RecentValue value = run_of(search, candidate)->value;
        value.summary = query_summary(&query, &column);
        g_array_append_val(search->found, value);
    }
}

/* Searches the runs from the one with this index on. */
static void search_runs(Store *store, const SeriesSearch *search, guint first_run) {
    guint count = search->runs->len * search->keys->len;
    for (guint first = first_run * search->keys->len;
         first < count && search->found->len < search->wanted; first += MANY_ROWS)
        try_candidates(store, search, first);
}

bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error) {
    g_autoptr(GArray) keys = find_series_keys(store, result);
    SeriesSearch search = {.runs = find_recent_runs(store, context, until, most),
                           .keys = keys,
                           .version = result->cell->benchmark->version,
                           .found = recent,
                           .wanted = (guint64)recent->len + most};
    search_runs(store, &search, 0);
    /* Most series are in every run, so the longer list is read only when it is needed. */
    if (search.runs->len == most && recent->len < search.wanted) {
        search.runs = find_recent_runs(store, context, until, (gint64)most * RUNS_PER_VALUE);
        search_runs(store, &search, most);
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

/* Reads the latest values of some series, from which a comparison estimates the noise between runs.
 *
 * The results have no index by series. So this first lists the context's latest runs, and then
 * reads the wanted results of each by their ids. */
#include "store/store.h"

#include "model/benchmark.h"
#include "model/implausible.h"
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

/* Lends the runs until the call in progress ends. Many calls ask for the same ones, so they are
 * cached. */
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

/* One key of a series that is wanted. A rename may have joined several. */
typedef struct {
    gint64 id;
    const char *version;
    GArray *found;  /* RecentValue: of the series */
    guint64 wanted; /* the length of `found` at which it has enough */
} WantedKey;

static void add_keys(Store *store, const Result *result, GArray *found, guint most, GArray *keys) {
    const Metric *metric = &result->metric;
    g_auto(Query) query = sql_query(store,
                                    "SELECT id FROM measures WHERE (shown, params, " METRIC_COLUMNS
                                    ") = (?, ?, ?, ?, ?, ?)",
                                    "ttttii", result->cell->benchmark->name, result->cell->params,
                                    metric->name, metric->unit, metric->better, metric->role);
    while (query_next(&query)) {
        const WantedKey key = {.id = query_integer(&query, 0),
                               .version = result->cell->benchmark->version,
                               .found = found,
                               .wanted = (guint64)found->len + most};
        g_array_append_val(keys, key);
    }
}

static int order_by_id(gconstpointer a, gconstpointer b) {
    return (int)(((const WantedKey *)a)->id - ((const WantedKey *)b)->id);
}

static bool lacks_values(const WantedKey *key) {
    return key->found->len < key->wanted;
}

static bool any_lacks_values(const GArray *keys) {
    for (guint i = 0; i < keys->len; i++)
        if (lacks_values(&g_array_index(keys, WantedKey, i)))
            return true;
    return false;
}

static bool is_removed(Store *store, const RecentRun *run, gint64 series_key_id) {
    return run->has_removals &&
           sql_run(store,
                   "SELECT 1 FROM runs, measures, removals WHERE runs.id = ? AND measures.id = ?"
                   " AND (removals.run, removals.benchmark) = (uuid, measures.benchmark)",
                   "ll", run->row, series_key_id);
}

/* Goes through results in the order of their ids. */
typedef struct {
    Query query;
    gint64 id; /* of its row: 0 before the first, and G_MAXINT64 after the last */
} ResultCursor;

/* Moves on to the first result whose id is at least `id`, and returns whether it is that one. A
 * step costs much less than a new search, so a row that is near is stepped to. */
static bool advance_to(Store *store, ResultCursor *cursor, gint64 id) {
    enum { MAX_STEPS = 4 };
    if (id - cursor->id > MAX_STEPS) {
        query_clear(&cursor->query);
        cursor->query = sql_query(
            store, "SELECT id, state, " SUMMARY_COLUMNS " FROM results WHERE id >= ? ORDER BY id",
            "l", id);
    }
    while (cursor->id < id)
        cursor->id = query_next(&cursor->query) ? query_integer(&cursor->query, 0) : G_MAXINT64;
    return cursor->id == id;
}

/* Gives the key's series the value in the cursor's row, if that counts. */
static void take_value(const ResultCursor *cursor, const RecentRun *run, const WantedKey *key) {
    Store *store = cursor->query.store;
    int column = 1;
    const ResultHeader *header =
        sql_result_header(store, key->id, query_integer(&cursor->query, column++), AS_SHOWN);
    if (!header || header->status != STATUS_OK || is_implausible(header->status, header->reason) ||
        g_strcmp0(header->cell->benchmark->version, key->version) != 0 ||
        is_removed(store, run, key->id))
        return;
    RecentValue value = run->value;
    value.summary = query_summary(&cursor->query, &column);
    g_array_append_val(key->found, value);
}

/* `keys` are in the order of their ids. */
static void search_run(Store *store, const RecentRun *run, const GArray *keys) {
    ResultCursor cursor = {0};
    for (guint i = 0; i < keys->len; i++) {
        const WantedKey *key = &g_array_index(keys, WantedKey, i);
        if (lacks_values(key) && advance_to(store, &cursor, result_id_of(run->row, key->id)))
            take_value(&cursor, run, key);
    }
    query_clear(&cursor.query);
}

bool store_recent_values_of_each(Store *store, const Context *context, const GPtrArray *results,
                                 gint64 until, guint most, const GPtrArray *recents,
                                 GError **error) {
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(WantedKey));
    for (guint i = 0; i < results->len; i++)
        add_keys(store, results->pdata[i], recents->pdata[i], most, keys);
    g_array_sort(keys, order_by_id);

    const GArray *runs = find_recent_runs(store, context, until, most);
    for (guint i = 0; i < runs->len && any_lacks_values(keys); i++) {
        search_run(store, &g_array_index(runs, RecentRun, i), keys);
        /* Most series are in every run, so the longer list is read only when it is needed. */
        if (i + 1 == most && any_lacks_values(keys))
            runs = find_recent_runs(store, context, until, (gint64)most * RUNS_PER_VALUE);
    }
    return sql_finish(store, error);
}

bool store_recent_values(Store *store, const Context *context, const Result *result, gint64 until,
                         guint most, GArray *recent, GError **error) {
    g_autoptr(GPtrArray) results = g_ptr_array_new(), recents = g_ptr_array_new();
    g_ptr_array_add(results, (void *)result);
    g_ptr_array_add(recents, recent);
    return store_recent_values_of_each(store, context, results, until, most, recents, error);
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

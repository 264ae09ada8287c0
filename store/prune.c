#include "store/prune.h"

#include "store/columns.h"
#include "store/sql.h"

/* What is left as the provenance of a run whose results have been deleted. No run is added with
 * it, because of the space. */
#define FREED "'{ }'"

GPtrArray *store_removed_runs(Store *store, GError **error) {
    STORE_HOLD(store);
    g_autoptr(GPtrArray) runs = store_list_all_runs(store, error);
    if (!runs)
        return NULL;
    for (guint i = runs->len; i-- > 0;)
        if (!sql_run(store,
                     "SELECT 1 FROM runs JOIN removals ON (run, benchmark) = (uuid, '')"
                     " WHERE id = ? AND provenance <> " FREED,
                     "l", ((const Run *)runs->pdata[i])->row))
            g_ptr_array_remove_index(runs, i);
    return sql_finish(store, error) ? g_steal_pointer(&runs) : NULL;
}

bool store_space_of_runs(Store *store, const GPtrArray *runs, gint64 *bytes, GError **error) {
    enum { RESULT_BYTES = 75, DETAILS_BYTES = 12 }; /* of a row, apart from its texts and blobs */
    STORE_HOLD(store);
    *bytes = 0;
    EACH(const Run, run, runs) {
        *bytes += sql_run(store,
                          "SELECT total(? + ifnull(? + length(json) + ifnull(length(samples), 0)"
                          " + ifnull(length(floats), 0) + ifnull(length(round_sizes), 0), 0))"
                          " FROM results LEFT JOIN details ON details.id = details"
                          " WHERE results.id BETWEEN ? AND ?",
                          "iill", RESULT_BYTES, DETAILS_BYTES, result_id_of(run->row, 1),
                          result_id_of(run->row, LAST_SERIES_KEY_ID));
        *bytes += sql_run(
            store, "SELECT length(provenance) + ifnull(length(failure), 0) FROM runs WHERE id = ?",
            "l", run->row);
    }
    return sql_finish(store, error);
}

#define PRUNED_RESULTS                                                                             \
    "pruned JOIN runs ON uuid = pruned.run"                                                        \
    " JOIN results ON results.id BETWEEN runs.id << 24 AND runs.id << 24 | 0xFFFFFF"

static void delete_pruned(Store *store) {
    sql_script(store, "DELETE FROM details WHERE id IN (SELECT details FROM " PRUNED_RESULTS ");"
                      "DELETE FROM results WHERE id IN (SELECT results.id FROM " PRUNED_RESULTS ");"
                      "UPDATE runs SET provenance = " FREED ", failure = NULL WHERE uuid IN pruned;"
                      "DELETE FROM profiles WHERE sha256 NOT IN (SELECT json_extract(json, "
                      "'$.profile.sha256') AS own"
                      " FROM details WHERE instr(json, '\"profile\"') AND own IS NOT NULL)");
}

bool store_prune(Store *store, const Note *note, GError **error) {
    sql_begin(store);
    if (note) {
        sql_add_note(store, note);
        sql_apply_notes(store);
    }
    delete_pruned(store);
    if (!sql_end(store, error))
        return false;
    sql_script(store, "VACUUM");
    if (sql_finish(store, error))
        return true;
    g_prefix_error(error, "the runs are pruned, and their space will be used again, but the file "
                          "could not be made smaller: ");
    return false;
}

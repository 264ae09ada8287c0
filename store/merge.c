#include "store/merge.h"

#include "store/verify.h"

static bool copy_runs(Store *store, Store *source, WriteCounts *written, GError **error) {
    g_autoptr(GPtrArray) notes = store_notes(source, error);
    g_autoptr(GPtrArray) listed = notes ? store_recorded_runs(source, error) : NULL;
    if (!listed || !store_add(store, &(WriteBatch){.notes = notes}, written, error))
        return false;
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint next = 0; next < listed->len;) {
        g_autoptr(GPtrArray) runs = run_array_new(), commits = commit_array_new();
        for (guint results = 0; next < listed->len && results < WRITE_BATCH_RESULTS; next++) {
            Run *run = store_recorded_run(source, listed->pdata[next], error);
            if (!run)
                return false;
            g_ptr_array_add(runs, run);
            if (!store_ancestry(source, run->commit, given, commits, error))
                return false;
            results += run->results->len;
        }
        if (!store_add(store, &(WriteBatch){.commits = commits, .runs = runs}, written, error))
            return false;
    }
    return true;
}

bool store_merge(Store *store, const char *path, WriteCounts *written, GError **error) {
    g_autoptr(Store) source = store_open(path, STORE_READ, error);
    if (!source)
        return false;
    g_auto(GStrv) problems = store_verify(source).problems;
    if (*problems)
        return error_set(error, "%s is damaged, and nothing of it was merged: %s", path, *problems);
    return copy_runs(store, source, written, error);
}

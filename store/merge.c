#include "store/merge.h"

#include "model/commit.h"
#include "model/record.h"
#include "store/verify.h"

static bool copy_notes_and_runs(Store *store, Store *source, WriteCounts *written, GError **error) {
    g_autoptr(GPtrArray) notes = store_notes(source, error);
    if (!notes)
        return false;
    g_autoptr(GPtrArray) listed = store_list_recorded_runs(source, error);
    if (!listed || !store_add(store, &(WriteBatch){.notes = notes}, written, error))
        return false;

    g_autoptr(GHashTable) seen_commits =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint next = 0;
    while (next < listed->len) {
        g_autoptr(GPtrArray) runs = run_array_new();
        g_autoptr(GPtrArray) commits = commit_array_new();
        guint result_count = 0;
        while (next < listed->len && result_count < WRITE_BATCH_RESULTS) {
            Run *run = store_load_recorded_run(source, listed->pdata[next++], error);
            if (!run)
                return false;
            g_ptr_array_add(runs, run);
            if (!store_load_profiles(source, run, error) ||
                !store_ancestry(source, run->commit, seen_commits, commits, error))
                return false;
            result_count += run->results->len;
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
    if (problems[0])
        return error_set(error, "%s is damaged, and nothing of it was merged: %s", path,
                         problems[0]);
    return copy_notes_and_runs(store, source, written, error);
}

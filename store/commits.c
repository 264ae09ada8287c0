/* Adds and looks up commits. The store keeps its own copy of git's history, so that results can be
 * put in order without a repository. */
#include "store/store.h"

#include "base/json.h"
#include "model/commit.h"
#include "store/sql.h"

/* A placeholder, which has NULL for its parents, is replaced by the real commit. Of two
 * placeholders, one with a subject wins, and then the earlier one. The outcome therefore does not
 * depend on the order in which they are added. */
void sql_add_commit(Store *store, const Commit *commit) {
    g_autofree char *parents = commit->is_placeholder ? NULL : g_strjoinv(" ", commit->parents);
    sql_run(store,
            "INSERT INTO commits VALUES (?1, ?2, ?3, ?4, commit_checksum(?1, ?2, ?3, ?4))"
            " ON CONFLICT (hash) DO UPDATE"
            " SET (parents, date, subject, checksum) = (?2, ?3, ?4, excluded.checksum)"
            " WHERE parents IS NULL AND (?2 IS NOT NULL OR (?4 = '', ?3) < (subject = '', date))",
            "ttlt", commit->hash, parents, commit->date, commit->subject);
}

static Commit *read_commit(const Query *query) {
    return commit_new(query_text(query, 0), query_optional_text(query, 1), query_integer(query, 2),
                      query_text(query, 3));
}

/* Returns NULL if the commit is absent, and after a failure. */
static Commit *find_commit(Store *store, const char *hash) {
    g_auto(Query) query = sql_query(
        store, "SELECT ?1, parents, date, subject FROM commits WHERE hash = ?1", "t", hash);
    return query_next(&query) ? read_commit(&query) : NULL;
}

bool store_find_commit(Store *store, const char *hash, Commit **commit, GError **error) {
    g_autoptr(Commit) found = find_commit(store, hash);
    if (!sql_finish(store, error))
        return false;
    *commit = g_steal_pointer(&found);
    return true;
}

Commit *store_commit_of_run(Store *store, const Run *run, GError **error) {
    g_autoptr(Commit) commit = find_commit(store, run->commit);
    if (!commit)
        sql_damaged(store, "a run's commit is missing");
    return sql_finish(store, error) ? g_steal_pointer(&commit) : NULL;
}

bool store_knows_ancestry(Store *store, const char *hash, bool *is_known, GError **error) {
    *is_known = sql_run(store, "SELECT parents IS NOT NULL FROM commits WHERE hash = ?", "t", hash);
    return sql_finish(store, error);
}

bool store_ancestry(Store *store, const char *hash, GHashTable *seen, GPtrArray *commits,
                    GError **error) {
    g_autoptr(GQueue) pending = g_queue_new();
    for (const char *next = hash; next; next = g_queue_pop_head(pending)) {
        bool is_new = g_hash_table_add(seen, g_strdup(next));
        if (!is_new)
            continue;
        Commit *commit = find_commit(store, next);
        if (!commit)
            continue;
        g_ptr_array_add(commits, commit);
        for (char **parent = commit->parents; *parent; parent++)
            g_queue_push_tail(pending, *parent);
    }
    return sql_finish(store, error);
}

GPtrArray *store_commits(Store *store, GError **error) {
    g_autoptr(GPtrArray) commits = commit_array_new();
    /* This order decides between commits that neither ancestry nor their dates put in order. */
    g_auto(Query) query =
        sql_query(store,
                  "SELECT hash, parents, date, subject FROM commits"
                  " ORDER BY (SELECT min(started) FROM runs WHERE commit_hash = hash), hash",
                  "");
    while (query_next(&query))
        g_ptr_array_add(commits, read_commit(&query));
    commits_sort(commits);
    return sql_finish(store, error) ? g_steal_pointer(&commits) : NULL;
}

GStrv store_hashes_with_prefix(Store *store, const char *prefix, GError **error) {
    g_autoptr(GStrvBuilder) hashes = g_strv_builder_new();
    /* A range up to the last character of Unicode can use the index, which LIKE cannot. */
    g_auto(Query) query = sql_query(store,
                                    "SELECT DISTINCT commit_hash FROM shown_runs"
                                    " WHERE commit_hash BETWEEN ?1 AND ?1 || char(0x10FFFF)"
                                    " ORDER BY commit_hash LIMIT 5",
                                    "t", prefix);
    while (query_next(&query))
        g_strv_builder_add(hashes, query_text(&query, 0));
    return sql_finish(store, error) ? g_strv_builder_end(hashes) : NULL;
}

bool store_commit_with_same_programs(Store *store, const Run *run, char **hash, GError **error) {
    g_autofree char *provenance = json_print(run->provenance);
    g_auto(Query) query = sql_query(
        store,
        "SELECT commit_hash FROM shown_runs"
        " WHERE machine = ? AND device = ? AND environment = ? AND commit_hash <> ?"
        " AND json_extract(provenance, '$.programs') <> '{}'"
        " AND json_extract(provenance, '$.programs', '$.inputs', '$.packages', '$.config')"
        " = json_extract(?, '$.programs', '$.inputs', '$.packages', '$.config')"
        " ORDER BY id DESC LIMIT 1",
        "ttttt", run->context.machine, run->context.device, run->context.environment, run->commit,
        provenance);
    *hash = query_next(&query) ? g_strdup(query_text(&query, 0)) : NULL;
    if (sql_finish(store, error))
        return true;
    g_clear_pointer(hash, g_free);
    return false;
}

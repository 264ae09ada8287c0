#include "work/snapshot.h"

#include "base/results.h"

#include <string.h>

enum { SHORTEST_PREFIX = 4 };

/* A recorded label comes before git, which may have gained a branch of that name since. */
static char *resolve(Project *project, const char *name, GError **error) {
    g_autoptr(Commit) exact = store_find_commit(project->store, name);
    if (exact)
        return g_strdup(exact->hash);
    g_autoptr(GError) cause = NULL;
    Repository *repository = project_repository(project, &cause);
    char *hash = repository ? repository_resolve(repository, name) : NULL;
    if (hash)
        return hash;

    g_auto(GStrv) hashes = store_complete_hash(project->store, name, error);
    if (!hashes)
        return NULL;
    if (!hashes[0] || strlen(name) < SHORTEST_PREFIX)
        error_set(error, "'%s' is not a revision that `bstore show` lists, and %s", name,
                  repository ? "git does not know it" : cause->message);
    else if (hashes[1])
        error_set(error, "'%s' may be %s or %s; give more of it", name, hashes[0], hashes[1]);
    else
        return g_strdup(hashes[0]);
    return NULL;
}

static char *label_of(const char *name, const char *hash, bool is_dirty) {
    g_autofree char *abbreviation = commit_abbreviate(hash);
    g_autofree char *plain = g_strconcat(abbreviation, is_dirty ? DIRTY_SUFFIX : "", NULL);
    g_autofree char *typed = g_strndup(name, strlen(name) - (is_dirty ? strlen(DIRTY_SUFFIX) : 0));
    return g_str_has_prefix(hash, typed) ? g_steal_pointer(&plain)
                                         : g_strdup_printf("%s (%s)", name, plain);
}

char *snapshot_label(const Snapshot *snapshot) {
    return label_of(snapshot->name, snapshot->commit->hash, snapshot->diff != NULL);
}

GStrv snapshot_commands(const Snapshot *snapshot) {
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Result, result, snapshot->results) {
        const char *command = json_text(result->run->provenance, "command");
        if (command && g_hash_table_add(seen, (void *)command))
            g_strv_builder_add(commands, command);
    }
    return g_strv_builder_end(commands);
}

/* Keeps the runs of the commit itself, or those of its newest dirty tree. */
static void choose_runs(Snapshot *snapshot, bool wants_dirty) {
    GPtrArray *runs = snapshot->runs;
    const Run *newest = runs->len > 0 ? runs->pdata[runs->len - 1] : NULL;
    snapshot->has_newer_dirty = !wants_dirty && newest && newest->diff;
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (wants_dirty && !snapshot->diff)
            snapshot->diff = g_strdup(run->diff);
        if (wants_dirty != (run->diff != NULL) || g_strcmp0(run->diff, snapshot->diff) != 0)
            g_ptr_array_remove_index(runs, i);
    }
}

static bool refuse_empty(const Snapshot *snapshot, const char *hash, bool wants_dirty,
                         GError **error) {
    g_autofree char *label = label_of(snapshot->name, hash, wants_dirty);
    if (snapshot->has_newer_dirty)
        return error_set(error,
                         "%s was only measured with uncommitted changes; name those results as "
                         "%s" DIRTY_SUFFIX,
                         label, snapshot->name);
    return error_set(error, "no results for %s. To record them, %s, then: bstore run", label,
                     wants_dirty ? "change a tracked file" : "check it out");
}

Snapshot *snapshot_load(Project *project, const char *revision, GError **error) {
    bool wants_dirty = g_str_has_suffix(revision, DIRTY_SUFFIX);
    g_autofree char *name =
        g_strndup(revision, strlen(revision) - (wants_dirty ? strlen(DIRTY_SUFFIX) : 0));
    g_autofree char *hash = resolve(project, name, error);
    GPtrArray *runs = hash ? store_runs(project->store, hash, error) : NULL;
    if (!runs)
        return NULL;

    g_autoptr(Snapshot) snapshot = g_new(Snapshot, 1);
    *snapshot =
        (Snapshot){g_strdup(revision), store_find_commit(project->store, hash), .runs = runs};
    choose_runs(snapshot, wants_dirty);
    if (runs->len == 0 || !snapshot->commit) {
        refuse_empty(snapshot, hash, wants_dirty, error);
        return NULL;
    }
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    EACH(Run, run, runs) {
        if (!store_load_results(project->store, run, error))
            return NULL;
        g_ptr_array_extend(all, run->results, NULL, NULL);
    }
    snapshot->results = results_standing(all);
    results_sort(snapshot->results);
    return g_steal_pointer(&snapshot);
}

void snapshot_free(Snapshot *snapshot) {
    g_free(snapshot->name);
    g_clear_pointer(&snapshot->commit, commit_free);
    g_free(snapshot->diff);
    g_clear_pointer(&snapshot->results, g_ptr_array_unref);
    g_ptr_array_unref(snapshot->runs);
    g_free(snapshot);
}

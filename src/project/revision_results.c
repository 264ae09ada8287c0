#include "project/revision_results.h"

#include "base/text.h"
#include "model/results.h"
#include "model/run_facts.h"

#include <string.h>

enum { SHORTEST_PREFIX = 4 };

/* A recorded label comes before git, which may have gained a branch of that name since. */
static char *resolve_commit(Project *project, const char *name, GError **error) {
    g_autoptr(Commit) exact = NULL;
    if (!store_find_commit(project->store, name, &exact, error))
        return NULL;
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
        error_set_code(error, ERROR_UNKNOWN_REVISION,
                       "'%s' is not a revision that `bstore show` lists, and %s", name,
                       repository ? "git does not know it" : cause->message);
    else if (hashes[1])
        error_set(error, "'%s' may be %s or %s; give more of it", name, hashes[0], hashes[1]);
    else
        return g_strdup(hashes[0]);
    return NULL;
}

static char *without_suffix(const char *name) {
    bool is_dirty = g_str_has_suffix(name, DIRTY_SUFFIX);
    return g_strndup(name, strlen(name) - (is_dirty ? strlen(DIRTY_SUFFIX) : 0));
}

static char *label_of(const char *name, const char *hash, bool is_dirty) {
    g_autofree char *abbreviation = commit_abbreviate(hash);
    g_autofree char *plain = g_strconcat(abbreviation, is_dirty ? DIRTY_SUFFIX : "", NULL);
    g_autofree char *typed = without_suffix(name);
    return g_str_has_prefix(hash, typed) ? g_steal_pointer(&plain)
                                         : g_strdup_printf("%s (%s)", name, plain);
}

char *revision_results_label(const RevisionResults *recorded) {
    return label_of(recorded->name, recorded->commit->hash, recorded->diff != NULL);
}

GStrv revision_results_commands(const RevisionResults *recorded) {
    g_autoptr(GStrvBuilder) commands = g_strv_builder_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Result, result, recorded->results) {
        const char *command = run_command_line(result->run);
        if (command && g_hash_table_add(seen, (void *)command))
            g_strv_builder_add(commands, command);
    }
    return g_strv_builder_end(commands);
}

/* Where `preferred` is not NULL, those runs count before all others. */
static void select_current_results(RevisionResults *recorded, GPtrArray *preferred) {
    g_autoptr(GPtrArray) ranked = g_ptr_array_new(), all = g_ptr_array_new();
    g_ptr_array_extend(ranked, recorded->runs, NULL, NULL);
    runs_rank(ranked);
    if (preferred)
        g_ptr_array_extend(ranked, preferred, NULL, NULL);
    EACH(Run, run, ranked)
        g_ptr_array_extend(all, run->results, NULL, NULL);
    g_clear_pointer(&recorded->results, g_ptr_array_unref);
    recorded->results = results_current(all);
    results_sort(recorded->results);
}

RevisionResults *revision_results_of_runs(const char *name, Commit *commit, GPtrArray *runs) {
    RevisionResults *recorded = g_new(RevisionResults, 1);
    *recorded = (RevisionResults){.name = g_strdup(name),
                                  .commit = commit,
                                  .diff = g_strdup(((Run *)runs->pdata[0])->diff),
                                  .runs = runs,
                                  .failures = runs_unbuilt(runs)};
    select_current_results(recorded, NULL);
    return recorded;
}

void revision_results_prefer_pairings(RevisionResults *old, RevisionResults *new) {
    g_autoptr(GPtrArray) old_sides = g_ptr_array_new(), new_sides = g_ptr_array_new();
    EACH(Run, a, old->runs) {
        EACH(Run, b, new->runs) {
            /* Where a revision was paired with itself, each snapshot holds both sides. */
            if (run_is_partner(a, b) && !a->partial &&
                (!run_same_revision(a, b) || run_is_side(a, SIDE_OLD))) {
                g_ptr_array_add(old_sides, a);
                g_ptr_array_add(new_sides, b);
            }
        }
    }
    if (old_sides->len > 0) {
        select_current_results(old, old_sides);
        select_current_results(new, new_sides);
    }
}

/* Keeps the runs of the commit itself, or those of its newest dirty tree. */
static void keep_runs_of_one_tree(GPtrArray *runs, bool wants_dirty) {
    const char *diff = NULL;
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (wants_dirty && !diff)
            diff = run->diff;
        if (wants_dirty != (run->diff != NULL) || g_strcmp0(run->diff, diff) != 0)
            g_ptr_array_remove_index(runs, i);
    }
}

static void fail_without_runs(const char *name, const char *hash, bool wants_dirty, bool has_dirty,
                              GError **error) {
    g_autofree char *label = label_of(name, hash, wants_dirty);
    g_autofree char *command = text_command_line((const char *[]){"bstore", "run", name, NULL});
    if (wants_dirty)
        error_set_code(error, ERROR_NO_RESULTS,
                       "no results for %s. Change a tracked file, then: bstore run", label);
    else if (has_dirty)
        error_set_code(error, ERROR_NO_RESULTS,
                       "%s was only measured with uncommitted changes; name those results as "
                       "%s" DIRTY_SUFFIX ", or record the commit with: %s",
                       label, name, command);
    else
        error_set_code(error, ERROR_NO_RESULTS, "no results for %s. Record them with: %s", label,
                       command);
}

RevisionResults *revision_results_load(Project *project, const char *revision, GError **error) {
    g_autofree char *name = without_suffix(revision ? revision : "HEAD");
    g_autofree char *hash = resolve_commit(project, name, error);
    g_autoptr(GPtrArray) runs = hash ? store_runs(project->store, hash, error) : NULL;
    if (!runs)
        return NULL;
    bool ends_dirty = runs->len > 0 && ((Run *)runs->pdata[runs->len - 1])->diff;
    g_autofree char *tree_diff = NULL;
    if (!revision && project->repository)
        project_diff(project, project->repository, &tree_diff, NULL);
    if (!revision)
        revision = ends_dirty && tree_diff ? "HEAD" DIRTY_SUFFIX : "HEAD";
    bool wants_dirty = g_str_has_suffix(revision, DIRTY_SUFFIX);
    keep_runs_of_one_tree(runs, wants_dirty);
    if (runs->len == 0) {
        fail_without_runs(revision, hash, wants_dirty, ends_dirty, error);
        return NULL;
    }
    g_autoptr(Commit) commit = store_commit_of_run(project->store, runs->pdata[0], error);
    if (!commit)
        return NULL;
    EACH(Run, run, runs)
        if (!store_load_results(project->store, run, error))
            return NULL;
    RevisionResults *recorded =
        revision_results_of_runs(revision, g_steal_pointer(&commit), g_steal_pointer(&runs));
    recorded->has_newer_dirty = ends_dirty && !wants_dirty;
    recorded->is_behind_tree = tree_diff && g_strcmp0(tree_diff, recorded->diff) != 0;
    return recorded;
}

bool revision_results_require_results(const RevisionResults *recorded, GError **error) {
    if (recorded->results->len > 0)
        return true;
    g_autofree char *label = revision_results_label(recorded);
    return error_set_code(
        error, ERROR_NO_RESULTS,
        recorded->failures->len > 0
            ? "%s has no results: it did not build. See why with: bstore show %s"
            : "%s has no results left after `bstore rm`. Record some with: bstore run %s",
        label, recorded->name);
}

void revision_results_free(RevisionResults *recorded) {
    g_free(recorded->name);
    commit_free(recorded->commit);
    g_free(recorded->diff);
    g_ptr_array_unref(recorded->results);
    g_ptr_array_unref(recorded->failures);
    g_ptr_array_unref(recorded->runs);
    g_free(recorded);
}

#include "project/run_query.h"

#include "base/common.h"
#include "model/record.h"
#include "project/revision_results.h"
#include "project/target.h"

static void keep_passing_runs(GPtrArray *runs, const Filter *filter) {
    for (guint i = runs->len; i-- > 0;) {
        const Run *run = runs->pdata[i];
        if (!filter_context(filter, &run->context))
            g_ptr_array_remove_index(runs, i);
    }
}

static GPtrArray *runs_of_range(Project *project, const char *range, GError **error) {
    const CommitChoice every_commit = {0};
    g_auto(GStrv) hashes = target_commits(project, range, &every_commit, error);
    if (!hashes)
        return NULL;
    g_autoptr(GPtrArray) runs = run_array_new();
    for (char **hash = hashes; *hash; hash++) {
        GPtrArray *runs_of_commit = store_runs(project->store, *hash, error);
        if (!runs_of_commit)
            return NULL;
        g_ptr_array_extend_and_steal(runs, runs_of_commit);
    }
    return g_steal_pointer(&runs);
}

static GPtrArray *runs_of_revision(Project *project, const char *name, GError **error) {
    g_autoptr(RevisionResults) revision = revision_results_load(project, name, error);
    return revision ? g_ptr_array_ref(revision->runs) : NULL;
}

GPtrArray *query_runs(Project *project, const char *revision, const Filter *filter,
                      GError **error) {
    GPtrArray *runs = NULL;
    if (!revision)
        runs = store_runs_without_provenance(project->store, error);
    else if (target_is_range(revision))
        runs = runs_of_range(project, revision, error);
    else
        runs = runs_of_revision(project, revision, error);
    if (runs)
        keep_passing_runs(runs, filter);
    return runs;
}

static RevisionRuns *revision_new(const Commit *commit, const char *diff) {
    RevisionRuns *revision = g_new(RevisionRuns, 1);
    *revision =
        (RevisionRuns){.commit = commit_copy(commit), .diff = diff, .runs = run_array_new()};
    return revision;
}

static void revision_free(RevisionRuns *revision) {
    commit_free(revision->commit);
    g_ptr_array_unref(revision->runs);
    g_free(revision);
}

static RevisionRuns *find_by_diff(const GPtrArray *revisions, const char *diff) {
    EACH(RevisionRuns, revision, revisions)
        if (g_strcmp0(revision->diff, diff) == 0)
            return revision;
    return NULL;
}

/* Moves the runs of one commit into a new RevisionRuns for each diff, and appends those. */
static void add_revisions_of_commit(GPtrArray *revisions, const Commit *commit, GPtrArray *runs) {
    g_autoptr(GPtrArray) of_commit = g_ptr_array_new();
    while (runs->len > 0) {
        Run *run = g_ptr_array_steal_index(runs, 0);
        RevisionRuns *revision = find_by_diff(of_commit, run->diff);
        if (!revision) {
            revision = revision_new(commit, run->diff);
            g_ptr_array_add(of_commit, revision);
        }
        g_ptr_array_add(revision->runs, run);
    }
    g_ptr_array_extend(revisions, of_commit, NULL, NULL);
}

GPtrArray *query_revisions(Store *store, const Filter *filter, GError **error) {
    STORE_HOLD(store);
    g_autoptr(GPtrArray) commits = store_commits(store, error);
    if (!commits)
        return NULL;
    g_autoptr(GPtrArray) revisions = g_ptr_array_new_with_free_func((GDestroyNotify)revision_free);
    EACH(const Commit, commit, commits) {
        g_autoptr(GPtrArray) runs = store_runs(store, commit->hash, error);
        if (!runs)
            return NULL;
        keep_passing_runs(runs, filter);
        add_revisions_of_commit(revisions, commit, runs);
    }
    return g_steal_pointer(&revisions);
}

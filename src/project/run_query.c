#include "project/run_query.h"

#include "project/revision_results.h"
#include "project/target.h"

static GPtrArray *runs_of_range(Project *project, const char *range, GError **error) {
    g_auto(GStrv) hashes = target_commits(project, range, &(CommitSampling){0}, error);
    g_autoptr(GPtrArray) runs = run_array_new();
    for (char **hash = hashes; hashes && *hash; hash++) {
        GPtrArray *own = store_runs(project->store, *hash, error);
        if (!own)
            return NULL;
        g_ptr_array_extend_and_steal(runs, own);
    }
    return hashes ? g_steal_pointer(&runs) : NULL;
}

static GPtrArray *runs_of_revision(Project *project, const char *revision, GError **error) {
    g_autoptr(RevisionResults) recorded = revision_results_load(project, revision, error);
    return recorded ? g_ptr_array_ref(recorded->runs) : NULL;
}

GPtrArray *query_runs(Project *project, const char *revision, const Filter *filter,
                      GError **error) {
    GPtrArray *runs = !revision                   ? store_bare_runs(project->store, error)
                      : target_is_range(revision) ? runs_of_range(project, revision, error)
                                                  : runs_of_revision(project, revision, error);
    for (guint i = runs ? runs->len : 0; i-- > 0;)
        if (!filter_context(filter, &((const Run *)runs->pdata[i])->context))
            g_ptr_array_remove_index(runs, i);
    return runs;
}

static void revision_free(Revision *revision) {
    commit_free(revision->commit);
    g_ptr_array_unref(revision->runs);
    g_free(revision);
}

/* Looks among the revisions from `first` on, which are those of the run's commit. */
static Revision *revision_of(GPtrArray *revisions, guint first, const Commit *commit,
                             const Run *run) {
    for (guint i = first; i < revisions->len; i++) {
        Revision *revision = revisions->pdata[i];
        if (g_strcmp0(revision->diff, run->diff) == 0)
            return revision;
    }
    Revision *revision = g_new(Revision, 1);
    *revision =
        (Revision){.commit = commit_copy(commit), .diff = run->diff, .runs = run_array_new()};
    g_ptr_array_add(revisions, revision);
    return revision;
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
        guint first = revisions->len;
        while (runs->len > 0) {
            g_autoptr(Run) run = g_ptr_array_steal_index(runs, 0);
            if (filter_context(filter, &run->context)) {
                Revision *revision = revision_of(revisions, first, commit, run);
                g_ptr_array_add(revision->runs, g_steal_pointer(&run));
            }
        }
    }
    return g_steal_pointer(&revisions);
}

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

#include "manage/verify.h"

#include "project/commit_graph.h"

/* Returns git's version of the stored commit, or NULL. */
static Commit *true_commit(Project *project, const Commit *stored) {
    Repository *repository = project_repository(project, NULL);
    return repository ? repository_commit(repository, stored->hash) : NULL;
}

static bool contradicts_git(Project *project, const Commit *stored) {
    g_autoptr(Commit) own = stored->is_placeholder ? NULL : true_commit(project, stored);
    return own &&
           (own->date != stored->date ||
            !g_strv_equal((const char *const *)own->parents, (const char *const *)stored->parents));
}

Verification project_verify(Project *project) {
    Verification verification = store_verify(project->store);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) commits = store_commits(project->store, &error);

    g_auto(GStrv) own = verification.problems;
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    g_strv_builder_addv(problems, (const char **)own);
    if (!commits && !*own)
        g_strv_builder_add(problems, error->message);
    for (guint i = 0; commits && i < commits->len; i++) {
        const Commit *commit = commits->pdata[i];
        if (!contradicts_git(project, commit))
            continue;
        g_autofree char *problem =
            g_strdup_printf("the commit %s has other parents or another date in git", commit->hash);
        g_strv_builder_add(problems, problem);
        verification.rebuildable++;
    }
    verification.problems = g_strv_builder_end(problems);
    return verification;
}

/* The first pass drops damaged commits, which may not even be readable. Git then gives them back,
 * as ancestors of the measured commits. */
bool project_rebuild(Project *project, GError **error) {
    g_autoptr(GPtrArray) true_commits = commit_array_new();
    if (!store_rebuild(project->store, true_commits, error))
        return false;
    g_autoptr(GPtrArray) commits = commit_graph_load(project, error);
    if (!commits)
        return false;
    EACH(const Commit, commit, commits) {
        Commit *own = true_commit(project, commit);
        if (own)
            g_ptr_array_add(true_commits, own);
    }
    return store_rebuild(project->store, true_commits, error);
}

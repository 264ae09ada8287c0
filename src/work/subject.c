#include "work/subject.h"

#include <stdlib.h>

#define WAYS_OUT "name the revision with --commit, or use --quick, which records nothing"

static bool is_stored(const char *hash, void *store) {
    g_autoptr(Commit) commit = store_find_commit(store, hash);
    return commit != NULL;
}

static bool copy_ancestry(Project *project, const char *hash, GError **error) {
    g_autoptr(GPtrArray) commits =
        repository_ancestry(project->repository, hash, is_stored, project->store);
    return store_add_commits(project->store, commits, error);
}

static bool settle_asserted(Subject *subject, Project *project, const char *asserted,
                            const Observer *observer, GError **error) {
    Repository *repository = project_repository(project, NULL);
    subject->source = SOURCE_ASSERTED;
    subject->commit = repository ? repository_resolve(repository, asserted) : NULL;
    if (subject->commit)
        return copy_ancestry(project, subject->commit, error);

    if (repository)
        observer->warn("git knows no revision '%s' here; the results are filed under that label",
                       asserted);
    subject->commit = g_strdup(asserted);
    g_autoptr(GPtrArray) commits = commit_array_new();
    g_ptr_array_add(commits, commit_new(asserted, "", g_get_real_time() / G_USEC_PER_SEC, ""));
    return store_add_commits(project->store, commits, error);
}

bool subject_settle(Subject *subject, Project *project, const char *asserted,
                    const Observer *observer, GError **error) {
    if (asserted)
        return settle_asserted(subject, project, asserted, observer, error);

    g_autoptr(GError) cause = NULL;
    Repository *repository = project_repository(project, &cause);
    if (!repository)
        return error_set(error, "%s. Results are filed under a commit: " WAYS_OUT, cause->message);
    subject->commit = repository_resolve(repository, "HEAD");
    if (!subject->commit)
        return error_set(error, "the repository has no commit yet. Make one, " WAYS_OUT);
    g_autofree char *store = realpath(project->store_path, NULL);
    if (!repository_diff(repository, store ? store : "", &subject->diff, error))
        return false;
    subject->branch = repository_branch(repository);
    subject->source = subject->diff ? SOURCE_DIRTY : SOURCE_VERIFIED;
    return copy_ancestry(project, subject->commit, error);
}

void subject_clear(Subject *subject) {
    g_free(subject->commit);
    g_free(subject->diff);
    g_free(subject->branch);
}

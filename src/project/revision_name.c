#include "project/revision_name.h"

#include <string.h>

/* The fewest digits that may stand for a hash, as in git. */
enum { SHORTEST_PREFIX = 4 };

/* If the store cannot be read, loading the revision fails next and says why. */
static bool has_runs(Project *project, const char *commit) {
    g_auto(GStrv) hashes = store_hashes_with_prefix(project->store, commit, NULL);
    return hashes && g_strcmp0(hashes[0], commit) == 0;
}

bool revision_name_is_label(Project *project, const char *name) {
    return !commit_is_hash(name) && has_runs(project, name);
}

static bool cannot_move(Repository *repository, const char *name, const char *hash) {
    g_autofree char *tag = g_strconcat("refs/tags/", name, NULL);
    g_autofree char *tagged = repository_resolve(repository, tag);
    return tagged || (strlen(name) >= SHORTEST_PREFIX && g_str_has_prefix(hash, name));
}

/* `git_answer` completes the message for a name that the store does not know either. */
static char *resolve_in_store(Project *project, const char *name, const char *git_answer,
                              GError **error) {
    g_autoptr(Commit) exact = NULL;
    if (!store_find_commit(project->store, name, &exact, error))
        return NULL;
    if (exact)
        return g_strdup(name);
    if (g_str_has_prefix(name, LABEL_PREFIX))
        return resolve_in_store(project, name + strlen(LABEL_PREFIX), "it is no label", error);

    g_auto(GStrv) hashes = store_hashes_with_prefix(project->store, name, error);
    if (!hashes)
        return NULL;
    if (!hashes[0] || strlen(name) < SHORTEST_PREFIX) {
        error_set_code(error, ERROR_UNKNOWN_REVISION,
                       "'%s' is not a revision that `bstore show` lists, and %s", name, git_answer);
        return NULL;
    }
    if (hashes[1]) {
        error_set(error, "'%s' may be %s or %s; give more of it", name, hashes[0], hashes[1]);
        return NULL;
    }
    return g_strdup(hashes[0]);
}

char *revision_name_resolve(Project *project, const char *name, GError **error) {
    if (commit_is_hash(name) && has_runs(project, name))
        return g_strdup(name);
    g_autoptr(GError) cause = NULL;
    Repository *repository = project_repository(project, &cause);
    g_autofree char *hash = repository ? repository_resolve(repository, name) : NULL;
    if (!hash)
        return resolve_in_store(project, name, cause ? cause->message : "git does not know it",
                                error);
    bool label_stands_in = revision_name_is_label(project, name) && !has_runs(project, hash) &&
                           cannot_move(repository, name, hash);
    return label_stands_in ? g_strdup(name) : g_steal_pointer(&hash);
}

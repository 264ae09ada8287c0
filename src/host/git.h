/* Reads a git repository through libgit2. Nothing here changes one. Unless a function lends its
 * result, the caller frees it. */
#pragma once

#include "model/commit.h"

/* An open repository. It is for one thread at a time. */
typedef struct Repository Repository;

/* Opens the repository that holds `folder`. The error says why there is none that can be used. */
Repository *repository_open(const char *folder, GError **error);

/* Closes the repository. */
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* Lends the real path of the checkout's top folder, which ends with a slash. Returns NULL for a
 * bare repository. */
const char *repository_top(const Repository *repository);

/* Returns the full hash of the commit that `revision` names in git's syntax, or NULL. */
char *repository_resolve(Repository *repository, const char *revision);

/* Returns the name of the branch that is checked out, or NULL if HEAD is detached or has no
 * commit. */
char *repository_branch(Repository *repository);

/* Sets `*diff` to the SHA-256 of how the tracked files differ from HEAD, or to NULL if they do not.
 * Changes to the file at the real path `ignored` do not count. That is meant for the store, which
 * some projects commit. */
bool repository_diff(Repository *repository, const char *ignored, char **diff, GError **error);

/* Returns "NAME HASH" for each ref that starts with `prefix`, such as "refs/tags/", and leads to a
 * commit. The names are without the prefix, and the list is sorted. */
GStrv repository_refs(Repository *repository, const char *prefix);

/* Returns the URL of the remote "origin", or NULL. */
char *repository_origin(Repository *repository);

/* Returns the name of the default branch of "origin", or NULL if the clone does not know it. */
char *repository_origin_branch(Repository *repository);

/* Whether the caller already has this commit and its ancestors. */
typedef bool CommitKnown(const char *hash, void *data);

/* Returns an array of Commit with the commit `hash` and its ancestors, nearest first. The walk
 * leaves out, and stops at, commits that are `known` or that the clone lacks. `data` is passed to
 * `known`. */
GPtrArray *repository_ancestry(Repository *repository, const char *hash, CommitKnown *known,
                               void *data);

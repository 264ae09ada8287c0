/* Reads the history and the refs of a git repository. Nothing here changes one. Unless a function
 * lends its result, the caller frees it. */
#pragma once

#include "model/commit.h"

/* An open repository. It is for one thread at a time. */
typedef struct Repository Repository;

/* Opens the repository that holds `folder`. Whatever git can open will do. The error is
 * ERROR_NO_REPOSITORY if there is none at all, and otherwise says why it cannot be used. */
Repository *repository_open(const char *folder, GError **error);

/* Closes the repository. */
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* Lends the real path of the checkout's top folder, which ends with a slash. Returns NULL for a
 * bare repository. */
const char *repository_top(Repository *repository);

/* Returns the full hash of the commit that `revision` names in git's syntax, or NULL. */
char *repository_resolve(Repository *repository, const char *revision);

/* Whether a revision has any of git's operators, as "main~2" has, and so is more than a name. */
bool revision_is_expression(const char *revision);

/* Returns the commit with this full hash, or NULL if the clone lacks it or it is a label. */
Commit *repository_commit(Repository *repository, const char *hash);

/* Likewise returns the hash of its tree, which commits with the same files share. */
char *repository_tree(Repository *repository, const char *hash);

/* Returns the name of the branch that is checked out, or NULL if HEAD is detached. */
char *repository_branch(Repository *repository);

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

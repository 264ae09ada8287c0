/* Reads a git repository. Nothing here changes one. */
#pragma once

#include "model/commit.h"

typedef struct Repository Repository;

/* The repository that holds `folder`. The error says why there is none to use. */
Repository *repository_open(const char *folder, GError **error);
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)

/* Lends the checkout's top folder: a real path, which ends with a slash. NULL when it is bare. */
const char *repository_top(const Repository *repository);

/* The hash of the commit that `revision` names, or NULL. */
char *repository_resolve(Repository *repository, const char *revision);

/* NULL when HEAD is detached. */
char *repository_branch(Repository *repository);

/* Sets `*diff` to the SHA-256 of how tracked files differ from HEAD, or NULL when they do not.
 * `ignored`, a real path, does not count: it is the store, which some projects commit. */
bool repository_diff(Repository *repository, const char *ignored, char **diff, GError **error);

/* "NAME HASH" for each ref below `prefix`, such as "refs/tags/", that leads to a commit; sorted. */
GStrv repository_refs(Repository *repository, const char *prefix);

/* The address of the remote "origin", and the name of its default branch; or NULL. */
char *repository_origin(Repository *repository);
char *repository_origin_branch(Repository *repository);

typedef bool CommitKnown(const char *hash, void *data);

/* A commit and its ancestors, as far as the clone has them and until they are `known`. */
GPtrArray *repository_ancestry(Repository *repository, const char *hash, CommitKnown *known,
                               void *data);

/* Checks a revision out into a folder of its own. The user's checkout, whose top folder is `top`,
 * keeps its files, index, HEAD and config. The caller frees what these functions return. */
#pragma once

#include "base/common.h"

/* Commits the tracked files with their uncommitted changes, on no branch, and returns the hash. The
 * same changes give the same hash, and no changes give that of HEAD. */
char *worktree_snapshot(const char *top, GError **error);

/* How the folder is made. */
typedef enum {
    /* A git worktree of the user's repository. */
    CHECKOUT_WORKTREE,
    /* A worktree whose submodules also get their uncommitted changes and untracked files. */
    CHECKOUT_WITH_CHANGES,
    /* A clone that borrows the repository's objects. It writes nothing to the repository, so many
     * machines may make one at once. */
    CHECKOUT_CLONE
} CheckoutMethod;

/* Gives `folder`, an absolute path, the files of `commit` and of its submodules. If the folder is a
 * checkout already, what an earlier build left in it stays. */
bool worktree_check_out(const char *top, const char *commit, CheckoutMethod how, const char *folder,
                        GError **error);

/* If the repository is a partial clone, fetches the files of these commits into it. They can then
 * be checked out on a host that cannot reach the remote. */
bool worktree_prefetch(const char *top, char *const *commits, GError **error);

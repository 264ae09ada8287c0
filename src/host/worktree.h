/* Puts a revision's files in a folder of their own. The checkout that they come from keeps its
 * files, index, HEAD and config. `top` is that checkout's top folder. */
#pragma once

#include "base/common.h"

/* A commit, on no branch, of the tracked files as they stand: HEAD itself when none has changed.
 * The same files give the same hash. */
char *worktree_snapshot(const char *top, GError **error);

/* The files that git neither tracks nor ignores, as paths from the top. */
GStrv worktree_untracked(const char *top, GError **error);

typedef enum {
    CHECKOUT_WORKTREE,
    CHECKOUT_AS_IT_STANDS, /* the same, and submodules have their uncommitted changes */
    CHECKOUT_CLONE /* which borrows the repository's objects and writes nothing to it, so that many
                      machines may at once */
} Checkout;

/* Gives `folder`, an absolute path, the files of `commit`, submodules included. What an earlier
 * build left there stays. */
bool worktree_check_out(const char *top, const char *commit, Checkout how, const char *folder,
                        GError **error);

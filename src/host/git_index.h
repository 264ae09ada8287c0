/* The files that a checkout tracks, and a scratch copy of its index.
 *
 * git writes to an index even to compare files, and overlooks those that are marked
 * "assume-unchanged" or "skip-worktree". A build sees them all the same. Commands that must do so
 * too, and leave the user's index alone, run with a copy that lacks those marks. */
#pragma once

#include "base/common.h"

typedef struct {
    char *folder;         /* temporary; it holds the copy */
    char *assignment;     /* has git use the copy, as one of git_tool.h's `assignments` */
    GStrv submodules;     /* the paths of those that are checked out */
    GStrv filled_by_hand; /* of those that are not, and whose folders hold files that git ignores */
} ScratchIndex;

/* Copies the index of the checkout whose top folder is `top`. */
ScratchIndex *scratch_index_new(const char *top, GError **error);
void scratch_index_free(ScratchIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchIndex, scratch_index_free)

/* Options for git that make it look at the files themselves, and write only to that copy. */
#define SCRATCH_INDEX_OPTIONS                                                                      \
    "-c", "core.splitIndex=false", "-c", "core.fsmonitor=", "-c", "core.ignoreStat=false"

/* Returns the files that git neither tracks nor ignores, as paths relative to `top`. */
GStrv git_untracked_files(const char *top, GError **error);

/* Whether the folder is the top of a checkout. */
bool git_is_checkout(const char *folder);

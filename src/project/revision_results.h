/* One recorded revision, as readers see it: the newest result of each series. */
#pragma once

#include "project/project.h"

typedef struct {
    char *name; /* as it was asked for */
    Commit *commit;
    char *diff;          /* the dirty tree that it stands for, or NULL */
    GPtrArray *runs;     /* Run, oldest first */
    GPtrArray *results;  /* those of the runs that count, in display order */
    GPtrArray *failures; /* the runs that did not build, where no later one did */
    bool has_newer_dirty;
    bool is_behind_tree; /* it stands for the working tree, which has changed since */
} RevisionResults;

/* `revision` is anything that git can resolve, a recorded label, or the start of a recorded hash,
 * and may end in DIRTY_SUFFIX. With NULL it is HEAD, dirty when both the tree and its newest run
 * are. The project's store is open. */
RevisionResults *revision_results_load(Project *project, const char *revision, GError **error);

/* Takes the commit, and the runs, which hold their results. */
RevisionResults *revision_results_of_runs(const char *name, Commit *commit, GPtrArray *runs);

void revision_results_free(RevisionResults *recorded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RevisionResults, revision_results_free)

/* Refuses a revision that has nothing but failed builds. */
bool revision_results_require_results(const RevisionResults *recorded, GError **error);

/* Lets the runs in which the two were measured beside each other count before all others. */
void revision_results_prefer_pairings(RevisionResults *old, RevisionResults *new);

/* "3f9c2ab", or "main (3f9c2ab)" when it was asked for by another name. */
char *revision_results_label(const RevisionResults *recorded);

/* The distinct command lines that recorded its results. */
GStrv revision_results_commands(const RevisionResults *recorded);

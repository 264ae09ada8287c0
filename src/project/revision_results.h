/* Loads the results of one revision from the store, and picks those that are current.
 *
 * A revision is a commit, or a commit with one particular set of uncommitted changes. It may have
 * been measured many times. For each series, readers see the result that results_current() picks,
 * which as a rule is the newest. */
#pragma once

#include "model/commit.h"
#include "model/run_facts.h"
#include "project/project.h"

/* One revision with its runs. It owns the runs, and the other two arrays borrow from them. */
typedef struct {
    char *name; /* the revision as the user named it, such as "main" or "HEAD+dirty" */
    Commit *commit;
    char *diff;          /* the hash of the uncommitted changes, or NULL for the commit itself */
    GPtrArray *runs;     /* Run, oldest first, with their results */
    GPtrArray *results;  /* Result: the current one of each series, in display order */
    GPtrArray *failures; /* Run: the failed builds that no later build has made good */

    /* This is the clean commit, but the commit's newest run had uncommitted changes. */
    bool has_newer_dirty;
    /* No revision was named, and the working tree has changes other than those measured. */
    bool is_behind_tree;
} RevisionResults;

/* Loads a revision from the project's store, which must be open.
 *
 * `revision` is a name as revision_name_resolve() takes it.
 * With DIRTY_SUFFIX, it means the uncommitted changes that were most recently measured on that
 * commit. NULL means HEAD, or HEAD+dirty if both the working tree and HEAD's newest run are dirty.
 *
 * Fails with ERROR_UNKNOWN_REVISION when the name means nothing to git or the store, and with
 * ERROR_NO_RESULTS when the revision has no runs. An ambiguous hash is ERROR_FAILED. A revision
 * that has runs but no results does load; see revision_results_require_results(). */
RevisionResults *revision_results_load(Project *project, const char *revision, GError **error);

/* Makes a revision of runs that are in memory. It copies the name, and takes the commit and the
 * array. That must have at least one run, with the oldest first and their results loaded. */
RevisionResults *revision_results_of_runs(const char *name, Commit *commit, GPtrArray *runs);

void revision_results_free(RevisionResults *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RevisionResults, revision_results_free)

/* Fails with ERROR_NO_RESULTS if the revision has no results, because it did not build or because
 * `bstore rm` has removed them all. */
bool revision_results_require_results(const RevisionResults *revision, GError **error);

/* Chooses the current results of two revisions for their comparison. Where they were measured as a
 * complete pairing, its results are taken even if there are newer ones, since they are the most
 * precise. Failing that, an ordinary run is taken rather than a pairing with a third revision,
 * since it was sampled like other ordinary runs. */
void revision_results_prefer_pairings(RevisionResults *old, RevisionResults *new);

/* Chooses them in the same way for a comparison of two variants, which may be NULL. */
void revision_results_prefer_variants(RevisionResults *revision, const Variants *variants);

/* Takes one side of a pairing that was just measured, and prefers its results to the current ones.
 */
void revision_results_add_side(RevisionResults *revision, Run *run, const Run *partner);

/* Returns a new text such as "3f9c2ab", or "main (3f9c2ab)" if it was not named by its hash. */
char *revision_results_label(const RevisionResults *revision);

/* Returns a new list of the distinct command lines that measured the current results. */
GStrv revision_results_commands(const RevisionResults *revision);

/* Whether the latest try to build the revision on this machine, in this environment, failed. */
bool revision_results_failed_to_build(const RevisionResults *revision, const char *machine,
                                      const char *environment);

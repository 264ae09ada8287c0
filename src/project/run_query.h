/* Lists the stored runs that a command's arguments select: as one list, for `export` and `rm`, or
 * grouped by revision, for `show`.
 *
 * Both queries see the store as `rm` and `rename` have left it, and use only the filter's machine,
 * devices and environments. To read the results of a revision, use revision_results.h instead. */
#pragma once

#include "model/commit.h"
#include "project/filter.h"
#include "project/project.h"
#include "store/store.h"

/* Returns a new array, which may be empty, of the runs whose context passes the filter. Do not rely
 * on their results or provenance being loaded. The project's store must be open. `revision` is:
 * - NULL, for the runs of all revisions;
 * - a range such as "A..B", for all runs of its commits, dirty or not. Errors are then those of
 *   target_commits();
 * - or one revision. Errors are then those of revision_results_load(). */
GPtrArray *query_runs(Project *project, const char *revision, const Filter *filter, GError **error);

/* The runs of one commit that were measured clean, or with the same uncommitted changes. */
typedef struct {
    Commit *commit;
    const char *diff; /* the hash of those changes, borrowed from the first run; NULL if clean */
    GPtrArray *runs;  /* at least one Run, oldest first and without results */
} RevisionRuns;

/* Returns a new array, which may be empty, with a RevisionRuns for each one that has runs whose
 * context passes the filter. Parents come before their children. Fails if the store cannot be read.
 */
GPtrArray *query_revisions(Store *store, const Filter *filter, GError **error);

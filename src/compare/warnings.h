/* What a comparison warns of: the circumstances that its rows do not show. Each function adds to an
 * array of allocated texts. */
#pragma once

#include "project/revision_results.h"

/* Takes a warning, and adds it unless the array has it already. */
void warnings_add(GPtrArray *warnings, char *warning);

/* Warns if one of two runs whose results form a row was interrupted. Unless they are
 * `meant_to_differ`, it also warns of how their circumstances differ. */
void warn_of_runs(GPtrArray *warnings, const Run *old, const Run *new, bool meant_to_differ);

/* Warns of a side's failed builds, and of its runs that the user may expect to count, but that
 * other runs hide. */
void warn_of_revision(GPtrArray *warnings, const RevisionResults *revision);

/* Warns if "HEAD" is the new side, and has newer results with uncommitted changes. */
void warn_of_dirty(GPtrArray *warnings, const RevisionResults *old, const RevisionResults *new);

/* Warns if the two sides are one revision. With a repository, it also warns if they are two commits
 * with the same files. */
void warn_of_same_code(GPtrArray *warnings, const RevisionResults *old, const RevisionResults *new,
                       Repository *repository);

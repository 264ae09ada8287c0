/* Decides which branch each measured commit is on. docs/regressions.md gives the rules.
 *
 * It uses the graph of commits in the store, the branches that runs recorded, and the repository's
 * refs. Any of these may be incomplete, and there may be no repository at all. */
#pragma once

#include "history/timeline.h"
#include "project/project.h"

/* Fills in the branches of a newly loaded timeline, and the branch, generation and tags of each of
 * its commits. Afterwards the timeline has at least the main branch. */
void branches_assign(Timeline *timeline, Project *project);

/* Which branch each measured commit is on. docs/regressions.md gives the rules. */
#pragma once

#include "history/timeline.h"

/* Fills in the timeline's branches, and each moment's branch, generation and tags. */
void timeline_assign_branches(Timeline *timeline, Project *project);

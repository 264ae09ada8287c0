/* Which branch each measured commit is on. docs/regressions.md gives the rules. */
#pragma once

#include "history/timeline.h"

/* Fills in the timeline's branches, and each moment's branch, generation and tags. */
void lineage_trace(Timeline *timeline, Project *project);

/* The suite's index: one number for each commit and context, which says how long the whole suite
 * takes relative to its first commit there. templates/site/js/suite_index.js draws it.
 *
 * It is a chained geometric mean. From one commit to the next, it moves by the mean of the changes
 * of the logarithms of the gating times. A series that is added, dropped, given a new version or
 * sampled in a new way therefore does not move it. One that was not measured at a commit counts as
 * unchanged there, and makes up for that at its next point. */
#pragma once

#include "base/json.h"
#include "publish/branch_series.h"

typedef struct SuiteIndex SuiteIndex;

/* It borrows the timeline. */
SuiteIndex *suite_index_new(const Timeline *timeline);
void suite_index_free(SuiteIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteIndex, suite_index_free)

/* Adds a series at its branch's own commits, if it is a gating time. Threads may call this at once,
 * and the order of the calls does not matter. */
void suite_index_add(SuiteIndex *index, const BranchSeries *seen);

/* Returns an array with the PackedIndexPoints of each context, on all branches. */
cJSON *suite_index_to_json(const SuiteIndex *index);

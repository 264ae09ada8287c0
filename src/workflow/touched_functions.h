/* Finds the functions of a profile whose source differs between two trees. */
#pragma once

#include "stats/profile_diff.h"

/* Fills in the `touched` of the diff. `tops` are the folders of the old and the new tree. A
 * function without a known place in them is not touched. */
void mark_touched_functions(const ProfileDiff *diff, const char *const tops[2]);

/* Prints the list of recorded revisions, for `show` without a revision. */
#pragma once

#include "cli/options/options.h"

/* Prints a row on stdout for each RevisionRuns in an array from query_revisions(). */
void print_revisions(const GPtrArray *revisions, Format format);

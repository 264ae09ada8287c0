/* Applies the config's "regressions_first_commits": where on a timeline the search for the steps of
 * a benchmark starts. */
#pragma once

#include "history/timeline.h"

/* Returns a guint for each of the config's FirstCommits: the index of the first commit to search.
 */
GArray *search_starts_find(Project *project, const Timeline *timeline);

/* Returns the latest of those that apply to a benchmark on a branch, or 0. A pattern is matched
 * from the start of the benchmark's name, both alone and followed by "@BRANCH". */
guint search_start_for(const GArray *starts, const Config *config, const char *benchmark,
                       const char *branch);

/* Warns of each revision of that key which neither git nor the store knows. It has no effect. */
void warn_of_unknown_first_commits(Project *project, const Observer *observer);

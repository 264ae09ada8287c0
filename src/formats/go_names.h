/* Tells whether a number at the end of a name in Go's log is GOMAXPROCS. Go appends "-8" for eight
 * processors, but nothing for one, and a sub-benchmark's own name may end in "-64". Only the other
 * names of the log can tell the two apart. */
#pragma once

#include "base/common.h"

/* Lends the benchmark's name that starts a line of results, or gives NULL. Output without a newline
 * may stand before it. */
const char *go_names_find(const char *line);

typedef struct GoNames GoNames;

/* Collects the names of the benchmarks that have results in these lines. */
GoNames *go_names_new(char *const *lines);
void go_names_free(GoNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoNames, go_names_free)

bool go_names_ends_in_processors(const GoNames *names, const char *name);

/* Whether the names end in several numbers, and nothing shows that those count processors. */
bool go_names_are_ambiguous(const GoNames *names);

/* Go leaves the number off the name of a benchmark that fails in its first call. This returns the
 * name as it would have been with a result, if all results are of one count, and else a copy. */
char *go_names_complete(const GoNames *names, const char *name);

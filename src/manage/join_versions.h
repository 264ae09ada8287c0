/* `bstore rename version`: declares that an edit has not changed what a benchmark measures. */
#pragma once

#include "model/note.h"
#include "project/filter.h"
#include "project/project.h"

/* Returns a note that has readers see one version of some benchmarks as another. `from` and `to`
 * are versions, or the starts of versions. The note covers each benchmark that passes the filter
 * and has results of both. Fails if there is none, or if the words fit several versions. */
Note *join_versions(Store *store, const char *from, const char *to, const Filter *filter,
                    GError **error);

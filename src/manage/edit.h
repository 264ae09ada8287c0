/* `rm` and `rename`: each makes a note, which the caller may add to the store. */
#pragma once

#include "project/filter.h"
#include "project/observer.h"
#include "project/project.h"

/* Of the runs that query_runs() gives, or those whose ids start as one of `ids` does; and with
 * the filter's benchmarks, only of those. */
Note *edit_remove(Project *project, const char *revision, char *const *ids, const Filter *filter,
                  GError **error);

/* The filter may name one machine, device and environment, in which alone it applies. */
Note *edit_rename(Store *store, NameKind kind, const char *from, const char *to,
                  const Filter *filter, GError **error);

/* `id` is the start of a note's. */
Note *edit_undo(Store *store, const char *id, GError **error);

bool edit_add(Store *store, const Note *note, GError **error);

/* A sentence, and lines of the renames that would join the two; NULL where they cannot be one. */
char *suggest_renames(const Context *imported, const Context *own);

/* After the first run in a context, tells the renames that would join it to imported results. */
void suggest_renames_for_run(Store *store, const Run *run, const Observer *observer);

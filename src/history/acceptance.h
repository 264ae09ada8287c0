/* `bstore regressions --accept`: makes the note that declares some regressions intended. */
#pragma once

#include "history/regressions.h"
#include "model/note.h"

/* Returns a note that accepts, for the reason `text`, the regressions that were found at a
 * revision. That may also be a range as `regressions` prints it, which stands for its end. The
 * caller adds the note to the store and frees it.
 *
 * `filter` is that of the search, and limits the note to its machine, device and environment. It
 * fails if the filter is one that a note cannot express, or if the revision has no regression. */
Note *acceptance_new(const Regressions *regressions, Project *project, const char *revision,
                     const char *text, const Filter *filter, GError **error);

/* The work of `bstore profile`. In both functions, `revision` is NULL for the checkout, and a cell
 * that has no profile is no error, unless all are such. */
#pragma once

#include "measure/invocation.h"
#include "workflow/profiled_cells.h"

/* Builds a revision, and profiles the cells that the request selects. It records nothing. */
ProfiledCells *profile_revision(Project *project, const MeasureRequest *request,
                                const char *revision, GError **error);

/* Reads the profiles that `run --profile` stored. The project's store must be open. */
ProfiledCells *profile_stored(Project *project, const Filter *filter, const char *revision,
                              GError **error);

/* --skip-existing for one commit in one environment: it follows the measuring from before the build
 * to its end. measure/already_recorded.h has the rules. */
#pragma once

#include "measure/invocation.h"

/* What the measuring of some commits has left out. */
typedef struct {
    guint skipped; /* builds whose results were in the store already */
    guint failed;  /* commits that gave an error, which was passed on as a warning */
} SkipCounts;

typedef struct MissingCells MissingCells;

/* It borrows the invocation and the hash. */
MissingCells *missing_cells_new(const Invocation *invocation, const char *hash,
                                const Context *context, bool needs_pairing);
void missing_cells_free(MissingCells *missing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MissingCells, missing_cells_free)

/* Whether the commit need not even be built. */
bool missing_cells_are_none(const MissingCells *missing);

/* Narrows the plan of a spec to the missing cells. Returns whether there are any. */
bool missing_cells_narrow(MissingCells *missing, const RunSpec *spec);

/* Call it once all specs have been measured. It counts the build as skipped if nothing was. */
void missing_cells_finish(const MissingCells *missing, SkipCounts *skip_counts);

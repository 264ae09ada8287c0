/* Frees the space of runs that have been removed for good. */
#pragma once

#include "store/store.h"

/* Returns the Runs, as recorded, that `rm` or `prune` hides whole, and that still take space. */
GPtrArray *store_removed_runs(Store *store, GError **error);

/* Sets `*bytes` to about how much of the file the results of some Runs take. */
bool store_space_of_runs(Store *store, const GPtrArray *runs, gint64 *bytes, GError **error);

/* Adds a note of ACTION_PRUNE, which may be NULL, and deletes the results of all runs that such
 * notes name, in one transaction. It then gives the free space back to the file system, which needs
 * room for a copy of what remains. */
bool store_prune(Store *store, const Note *note, GError **error);

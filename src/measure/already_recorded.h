/* Decides whether a commit needs measuring, for --skip-existing and for Slurm's tasks. */
#pragma once

#include "project/filter.h"
#include "store/store.h"

/* Whether the store has all that the filter asks of a commit, on the context's machine and in its
 * environment, or knows that the commit does not build there. The context's device is not used.
 * With a store that is NULL or cannot be read, the answer is no, which only costs time. */
bool is_already_recorded(Store *store, const char *hash, const Context *context,
                         const Filter *filter);

/* Works in the same way for --paired, which an ordinary run is no substitute for. */
bool is_already_paired(Store *store, const char *hash, const Context *context,
                       const Filter *filter);

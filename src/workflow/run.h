/* `bstore run`: measures the checkout, or commit after commit, and records a run for each context.
 */
#pragma once

#include "measure/invocation.h"

/* `label` is what to file the results under in place of the checkout's commit, or NULL. */
bool measure_checkout(Invocation *invocation, const char *label, GError **error);

typedef struct {
    guint skipped; /* builds whose results were there already */
    guint failed;  /* commits that gave an error, which was passed on as a warning */
} SkipCounts;

/* Each is built in a worktree. One that does not build is recorded so, and the others go on. */
bool measure_commits(Invocation *invocation, char *const *hashes, bool skip_existing,
                     SkipCounts *skip_counts, GError **error);

/* Whether the store, which may be NULL, has all that the filter asks of a commit on the context's
 * machine and in its environment; or has that it does not build. */
bool measure_is_recorded(Store *store, const char *hash, const Context *context,
                         const Filter *filter);

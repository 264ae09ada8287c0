/* The work of `bstore run`: it measures the checkout, or one commit after another, and adds a run
 * to the invocation for each context. */
#pragma once

#include "measure/invocation.h"
#include "workflow/missing_cells.h"

/* Builds the user's checkout where it is, and measures it. `label` is the revision to record the
 * results under in place of the checkout's commit, or NULL. */
bool measure_checkout(Invocation *invocation, const char *label, GError **error);

/* Builds each commit in a worktree, and measures it. One that does not build is recorded so. Among
 * several commits, an error costs only its own commit. It adds to `skip_counts`. */
bool measure_commits(Invocation *invocation, char *const *hashes, bool skip_existing,
                     SkipCounts *skip_counts, GError **error);

/* Says that the commit at `index` is next, if there are several. */
void announce_commit(const Invocation *invocation, char *const *hashes, guint index);

/* Whether the other commits can go on after an error in the one at `index`. If so, it warns of the
 * error and counts it. */
bool may_leave_out_commit(const Invocation *invocation, char *const *hashes, guint index,
                          const GError *cause, SkipCounts *skip_counts);

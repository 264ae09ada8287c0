/* Decides when a cell has been measured enough. These are pure functions of what it has given so
 * far. docs/statistics.md explains why stopping at a verdict keeps the error rate. */
#pragma once

#include "stats/verdict.h"

/* A cell gets this many rounds or pairs, however slow it is. */
enum { MIN_ROUNDS = 3 };

/* Whether a cell must stop to keep to its budget: it has had `rounds` rounds in `spent` seconds,
 * and the next is expected to take `next` seconds. */
bool budget_is_spent(double budget, guint rounds, double spent, double next);

/* The rule for a cell that is measured in pairs. */
typedef struct {
    guint max_pairs;
    double budget;         /* in seconds */
    bool stops_at_verdict; /* otherwise it always goes on to one of those limits */
} StoppingRule;

/* What the pairs of one cell have given so far. */
typedef struct {
    guint pairs;
    double seconds;
    const GPtrArray *old_results, *new_results; /* Result: one for each metric of the cell */
} PairProgress;

/* Whether the rule looks at a cell's verdicts after so many pairs: 8, 12, 18, 27 and so on. */
bool stopping_rule_looks_after(const StoppingRule *rule, guint pairs);

/* Is asked after each pair. The cell ends at a limit, or at a look at which none of its gating
 * metrics is inconclusive. `verdict_rule` is used only at a look. */
bool stopping_rule_ends_cell(const StoppingRule *rule, const PairProgress *progress,
                             const VerdictRule *verdict_rule);

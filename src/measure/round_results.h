/* Turns what an executor left in a round into the results that are recorded for it. */
#pragma once

#include "suite/plan.h"

/* What the check of a cell's output found. */
typedef struct {
    const Cell *cell; /* that was checked */
    cJSON *report;    /* a round's `check`; NULL when the benchmark turned out to have none */
    char *failure;    /* why the check failed, or NULL */
    char *output;     /* what a check that failed had printed */
} CheckOutcome;

/* What the earlier rounds of a cell have shown, which its later results depend on. */
typedef struct {
    GHashTable *units;    /* the name of each metric -> the unit that it first came in */
    GPtrArray *throttled; /* the reasons from any round, interned and followed by NULL */
} RoundHistory;

/* Returns the history of a cell that has had no round yet. */
RoundHistory round_history_new(void);
void round_history_clear(RoundHistory *history);

/* Returns why a cell's output counts as wrong, or NULL. `check` is that of the cell itself, or of a
 * smaller one of its group, or NULL. */
char *check_failure_for(const CheckOutcome *check, const Cell *cell);

/* Leaves in `round->results` what is to be recorded. For a round that is ok, that is its samples
 * with their qualification, and the rates that follow from the declared work. For any other round
 * it is one result that says why there are no samples. A metric that changes its unit fails the
 * round. */
void round_results_prepare(Round *round, const PlannedCell *planned, const Device *device,
                           const CheckOutcome *check, RoundHistory *history);

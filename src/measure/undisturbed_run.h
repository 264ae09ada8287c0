/* Collects the undisturbed rounds of a run's cells, and at its end makes results of them.
 *
 * They cannot be recorded as they come. A run may not see the true floor of the controls until
 * late, and the rounds that were picked by a higher one are then void, or of the shared level. */
#pragma once

#include "store/store.h"
#include "worker/round.h"

typedef struct UndisturbedRun UndisturbedRun;

/* The levels start from what the latest runs on the same device saw. `store` may be NULL. */
UndisturbedRun *undisturbed_run_new(Store *store, const Context *context);
void undisturbed_run_free(UndisturbedRun *run);

/* Lends the levels, for the executors to read and to lower the floor. */
CrowdingLevels *undisturbed_run_levels(UndisturbedRun *run);

/* Takes note of a round that is ok. The share of disturbed samples leaves out extra rounds, which
 * are taken at chosen moments. */
void undisturbed_run_add(UndisturbedRun *run, const Round *round, bool is_extra);

/* Whether the latest short sample of any cell was undisturbed. */
bool undisturbed_run_is_calm(const UndisturbedRun *run);

/* How many rounds a cell has at each level. */
typedef struct {
    guint undisturbed, shared;
} RoundCounts;
RoundCounts undisturbed_run_count(const UndisturbedRun *run, const Cell *cell);

/* Whether a cell that takes short samples would gain from another round: it has fewer undisturbed
 * ones than `wanted`, or they disagree. */
bool undisturbed_run_needs_round(const UndisturbedRun *run, const Cell *cell, guint wanted);

/* Returns what the controls read during the run. */
ControlReadings undisturbed_run_readings(const UndisturbedRun *run);

/* Says in a cell's time how it was sampled. Returns a new array of its companions, which have no
 * summaries yet. `readings` are those of the function above. */
GPtrArray *undisturbed_run_finish_cell(const UndisturbedRun *run, const ControlReadings *readings,
                                       Result *time);

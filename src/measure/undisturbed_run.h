/* Collects the undisturbed rounds of a run's cells, and at its end makes results of them.
 *
 * They cannot be recorded as they come. A run may not see the true floor of the controls until
 * late, and the rounds that were picked by a higher one are then void. */
#pragma once

#include "store/store.h"
#include "worker/round.h"

typedef struct UndisturbedRun UndisturbedRun;

/* The floor starts from what the latest runs on the same device saw. `store` may be NULL. */
UndisturbedRun *undisturbed_run_new(Store *store, const Context *context);
void undisturbed_run_free(UndisturbedRun *run);

/* Lends the floor, for the executors to read and to lower. */
double *undisturbed_run_floor(UndisturbedRun *run);

/* Takes note of a round that is ok. The share of disturbed samples leaves out extra rounds, which
 * are taken at chosen moments. */
void undisturbed_run_add(UndisturbedRun *run, const Round *round, bool is_extra);

/* Whether the latest short sample of any cell was undisturbed. */
bool undisturbed_run_is_calm(const UndisturbedRun *run);

/* Returns how many undisturbed rounds a cell has. */
guint undisturbed_run_count(const UndisturbedRun *run, const Cell *cell);

/* Whether a cell that takes short samples would gain from another round: it has fewer undisturbed
 * ones than `wanted`, or they disagree. */
bool undisturbed_run_needs_round(const UndisturbedRun *run, const Cell *cell, guint wanted);

/* Returns what the controls read during the run. */
ControlReadings undisturbed_run_readings(const UndisturbedRun *run);

/* Says in a cell's time how it was sampled. Returns its companion, which has no summary yet, or
 * NULL if the cell has too few undisturbed rounds. `readings` are those of the function above. */
Result *undisturbed_run_finish_cell(const UndisturbedRun *run, const ControlReadings *readings,
                                    Result *time);

/* Puts a run's results together from its rounds, the same way live and from a journal. */
#pragma once

#include "model/record.h"

typedef struct ResultAccumulator ResultAccumulator;

ResultAccumulator *accumulator_new(void);
void accumulator_free(ResultAccumulator *accumulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultAccumulator, accumulator_free)

/* Takes the results of one round of one cell out of `round`. Samples join the cell's earlier ones;
 * a result without any replaces all that the cell had. */
void accumulator_add(ResultAccumulator *accumulator, GPtrArray *round);

/* Lends the cell's results so far, which have no summaries yet. */
const GPtrArray *accumulator_results(ResultAccumulator *accumulator, Cell *cell);

/* Summarises the results, and moves them to the run. */
void accumulator_close(ResultAccumulator *accumulator, Run *run);

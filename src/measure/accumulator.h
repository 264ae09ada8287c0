/* Joins the rounds of a run into its results. A live run and a journal that is being recovered both
 * go through it, so they give the same results. */
#pragma once

#include "model/record.h"

typedef struct ResultAccumulator ResultAccumulator;

/* Returns an accumulator that has no rounds yet. */
ResultAccumulator *accumulator_new(void);
void accumulator_free(ResultAccumulator *accumulator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultAccumulator, accumulator_free)

/* Moves the results of one round of one cell out of `round`. Their samples join the cell's earlier
 * ones. A result without samples is a failure or a skip, and replaces all that the cell had. */
void accumulator_add(ResultAccumulator *accumulator, GPtrArray *round);

/* Lends a cell's results so far, which have no summaries yet. */
const GPtrArray *accumulator_results(ResultAccumulator *accumulator, Cell *cell);

/* Summarises all results, and moves them to the run. */
void accumulator_close(ResultAccumulator *accumulator, Run *run);

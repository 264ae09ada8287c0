/* Chooses the values by which a row is judged, so that both were sampled in the same way, and says
 * how much the circumstances of their runs should make one doubt them. */
#pragma once

#include "compare/row.h"

/* For each Row that is ok on both sides and not paired, sets `values`, and those members of
 * `recorded` that need no history. */
void rows_choose_values(GPtrArray *rows);

/* Returns a `doubt` for such a row, whose `run_variances` are known by now. */
double row_doubt(const Row *row);

/* Lends a note on why its values are not the best kind, or gives NULL. */
const char *row_sampling_note(const Row *row);

/* Returns how the values of any row that is ok on both sides were sampled: SAMPLING_UNDISTURBED,
 * SAMPLING_SHARED_CORE, SAMPLING_SHORT or SAMPLING_PLAIN. */
Sampling row_sampling(const Row *row);

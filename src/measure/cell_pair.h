/* One cell in two builds, measured pair after pair. A pair is one round of each side. Where the
 * executor can, both processes are alive at once and their samples are interleaved, so that noise
 * meets both alike. */
#pragma once

#include "measure/cell_run.h"
#include "measure/stopping_rule.h"

typedef struct CellPair CellPair;

/* Either side may be NULL, for a build that lacks the cell. All arguments must outlive the pair. */
CellPair *cell_pair_new(CellRun *old, CellRun *new, const Device *device, const Observer *observer);
void cell_pair_free(CellPair *cell_pair);

/* Lends the cell, as the new side declares it if that has it. */
const Cell *cell_pair_cell(const CellPair *cell_pair);

/* Whether both sides may give another round. */
bool cell_pair_is_paired(const CellPair *cell_pair);

/* Whether either side may give another round. */
bool cell_pair_is_open(const CellPair *cell_pair);

/* Takes the next pair. If only one side is open, because the other lacks the cell or has failed, it
 * takes an ordinary round of that side. It fails only when the run is interrupted. */
bool cell_pair_advance(CellPair *cell_pair, GError **error);

/* Returns what the pairs have given so far. Before the first, it has no lists of results. */
PairProgress cell_pair_progress(const CellPair *cell_pair);

/* Ends both sides of a cell that is still paired. */
void cell_pair_end(CellPair *cell_pair);

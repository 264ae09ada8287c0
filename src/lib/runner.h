/* Runs one cell from start to end: opens its device, calls the benchmark, and cleans up. */
#pragma once

#include "lib/cell.h"

#pragma GCC visibility push(hidden)

/* Runs a cell that comes from bstore_describe_cell() and has not run yet. `controller` decides on
 * its samples, and finds `data` in the cell's `controller_data`. The outcome, which may be a skip
 * or a failure, is left in the cell. */
void bstore_run_cell(CellState *cell, SampleController *controller, void *data);

#pragma GCC visibility pop

/* Device buffers and kernels, which work the same on every back end. kernels.c implements the
 * "Kernels" section of bstore.h on top of the cell's Runtime. */
#pragma once

#include "lib/cell.h"

#pragma GCC visibility push(hidden)

/* Frees the buffers, kernels and modules that the cell still has. Call it after
 * bstore_device_drain() and before bstore_device_close(). */
void bstore_free_buffers_and_kernels(CellState *cell);

#pragma GCC visibility pop

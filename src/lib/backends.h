/* The table of back ends, which libbstore and bstore-probe share. */
#pragma once

#include "lib/cell.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

/* Returns the runtime of `device`, which is a back end's name, optionally followed by a colon and
 * more. If that back end is unknown or was not built, fails the cell and returns NULL. */
const Runtime *bstore_find_runtime(CellState *cell, const char *device);

#pragma GCC visibility pop

/* Works out benchmarks and their axes from single cells, as most result files list them. */
#pragma once

#include "model/benchmark.h"

/* Each Cell of the array is the only cell of its benchmark, as benchmark_with_one_cell() makes
 * them. Those with the same benchmark name and axis names form a group. For each group, this makes
 * one benchmark whose axes have all of the group's values, in the order in which they first appear.
 *
 * It releases each cell, and puts the equal cell of the new benchmark in its position. A group
 * whose benchmark would be over the limit of cells stays as it is. */
void cells_group_into_benchmarks(GPtrArray *cells);

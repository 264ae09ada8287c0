/* Each series in a line: its latest result, its latest step and a sparkline. */
#pragma once

#include "publish/data_file.h"

/* For each branch, an array of the rows of the primary series that it has measured. `shifts` has an
 * array for each series. */
cJSON *overview_rows(const Edition *edition, const Sheet *sheet, const GPtrArray *shifts);

/* Appends a step's fields to an array. */
void overview_put_step(cJSON *array, const Shift *shift);

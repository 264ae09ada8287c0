/* The id of an OpenCL device does not tell whether it is a GPU, but its runs do. */
#pragma once

#include "project/filter.h"
#include "store/store.h"

/* If the filter's devices include ANY_GPU, adds the id of each recorded GPU that this would miss.
 */
bool filter_add_recorded_gpus(Filter *filter, Store *store, GError **error);

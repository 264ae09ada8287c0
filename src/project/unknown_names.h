/* A mistyped name in a filter selects nothing, and beside other names it would go unnoticed. */
#pragma once

#include "project/filter.h"
#include "project/observer.h"
#include "store/store.h"

/* Warns of each machine, environment and metric that the filter names and the store does not have,
 * and suggests the nearest that it has. */
void warn_of_unknown_names(Store *store, const Filter *filter, const Observer *observer);

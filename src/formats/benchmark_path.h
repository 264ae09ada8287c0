/* Names that are paths through groups of benchmarks, such as "sort/random/1000". */
#pragma once

#include "base/json.h"

/* The axis of a benchmark whose harness gives its one parameter no name. */
#define PARAMETER_AXIS "parameter"

/* Returns the name without its last part, if that is a number and not the only part, and adds the
 * number to the object `params`. Otherwise it returns a copy of the name. */
char *benchmark_path_split(const char *path, cJSON *params);

/* Go's names and values of benchmarks, which github-action-benchmark's files hold too. */
#pragma once

#include "formats/import_builder.h"

/* Adds to the cell the values that follow the iteration count on a line of results, such as "117.4
 * ns/op 0 B/op". Returns whether the text is one or more such pairs of number and unit. With a NULL
 * cell, it only checks that. `directions` maps units to the Direction stated for them, or is NULL.
 */
bool go_add_values(ImportCell *cell, const char *values, GHashTable *directions);

/* Splits a name such as "BenchmarkX/size=4/fast". The parts that are axes are added to the object
 * `params`. Returns the rest, here "BenchmarkX/fast", which the caller frees. */
char *go_split_name(const char *name, cJSON *params);

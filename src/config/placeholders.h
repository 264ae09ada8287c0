/* Placeholders in the arguments of a config: {environment}, and {NAME} for each axis.
 * "{{word}}" stands for "{word}"; "${word}" and braces around anything else are left alone. */
#pragma once

#include "model/benchmark.h"

/* Refuses a word in braces that is no placeholder. Without a benchmark there are no axes. */
bool placeholders_check(const Reader *reader, const cJSON *value, char *const *arguments,
                        const Benchmark *benchmark);

/* Values are put in as they are, and never read as placeholders again. `cell` may be NULL. */
GStrv placeholders_fill(char *const *arguments, const Cell *cell, const char *environment);

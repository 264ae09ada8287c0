/* Placeholders in the arguments of a config: {environment}, and {NAME} for each axis of a
 * benchmark. "{{word}}" stands for a literal "{word}". The shell's "${word}", and braces around
 * anything that is not a word, are left as they are. */
#pragma once

#include "model/benchmark.h"

/* Refuses, with the line of `value`, a word in braces that is no placeholder. `arguments` may be
 * NULL. With a NULL benchmark, only {environment} is a placeholder. */
bool placeholders_check(const Reader *reader, const cJSON *value, char *const *arguments,
                        const Benchmark *benchmark);

/* Returns a copy of the arguments with the placeholders replaced. A value is put in as it is, and
 * never read as a placeholder again. NULL arguments give an empty list, and `cell` may be NULL. */
GStrv placeholders_fill(char *const *arguments, const Cell *cell, const char *environment);

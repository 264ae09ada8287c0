/* The config's "benchmarks". */
#pragma once

#include "config/config.h"

void benchmark_entry_free(void *entry);

FieldRead read_entries; /* GPtrArray *: adds an Entry for each */

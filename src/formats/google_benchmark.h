/* Google Benchmark's names. Importing its files and running its programs must give the same
 * cells. */
#pragma once

#include "base/json.h"
#include "formats/import_builder.h"

/* Splits the name of an instance, such as "BM_X/64/k:2/real_time". The parts that are axes are
 * added to the object `params`, here as arg0=64, k=2 and clock=real_time. Returns the benchmark's
 * name, here "BM_X", which the caller frees. */
char *google_benchmark_split_name(const char *name, cJSON *params);

/* Adds the rows of a file's array "benchmarks" to the builder's run with the key "". */
void google_benchmark_read_rows(ImportBuilder *builder, const cJSON *rows);

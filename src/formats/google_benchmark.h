/* Google Benchmark's names. Importing its files and running its programs must give the same
 * cells. */
#pragma once

#include "base/json.h"

/* Splits the name of an instance, such as "BM_X/64/k:2/real_time". The parts that are axes are
 * added to the object `params`, here as arg0=64, k=2 and clock=real_time. Returns the benchmark's
 * name, here "BM_X", which the caller frees. */
char *google_benchmark_split_name(const char *name, cJSON *params);

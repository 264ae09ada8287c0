/* The histories of each benchmark, with their steps, and the overview that sums them up. */
#pragma once

#include "publish/data_file.h"

/* Adds the index's "benchmarks" and "branches", and the steps that it finds to the edition's
 * regressions. */
bool series_data_write(const SiteWriter *writer, cJSON *index, GError **error);

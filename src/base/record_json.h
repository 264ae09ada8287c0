/* Runs and results as JSON, with nothing lost. Summaries are left out: they follow from samples. */
#pragma once

#include "base/record.h"

/* The run without its results. */
cJSON *run_to_json(const Run *run);
Run *run_from_json(const Reader *reader, const cJSON *object);

cJSON *result_to_json(const Result *result);

/* `benchmarks` maps names to the Benchmark that each result belongs to. */
Result *result_from_json(const Reader *reader, const cJSON *object, GHashTable *benchmarks);

/* Adds the fields that identify a series: machine, device, environment, benchmark, params, metric
 * and unit. */
void result_put_key(cJSON *object, const Result *result);

/* The last four of those. */
void result_put_measure(cJSON *object, const Result *result);

/* Adds "samples" and "round_sizes". */
void result_put_samples(cJSON *object, const Result *result);

/* ISO 8601 in UTC, from microseconds since 1970. */
char *time_to_text(gint64 microseconds);

FieldRead read_better; /* Better */
FieldRead read_status; /* Status */

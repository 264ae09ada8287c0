/* Runs and results as JSON, for journals and receipts. `more` reads further keys, or is empty. */
#pragma once

#include "model/record.h"

/* The run without its results. */
cJSON *run_to_json(const Run *run);
Run *run_from_json(const Reader *reader, const cJSON *object, FieldSet more);

/* Without its summary. */
cJSON *result_to_json(const Result *result);

/* `benchmark` is NULL where none was declared for it. */
Result *result_from_json(const Reader *reader, const cJSON *object, Benchmark *benchmark,
                         FieldSet more);

/* Adds the fields that identify a series: machine, device, environment, benchmark, params, metric
 * and unit. */
void result_put_key(cJSON *object, const Result *result);

/* The first three of those, and the last four. */
void context_put(cJSON *object, const Context *context);
void result_put_measure(cJSON *object, const Result *result);

/* Adds "samples" and "round_sizes". */
void result_put_samples(cJSON *object, const Result *result);

/* ISO 8601 in UTC, from microseconds since 1970. */
char *time_to_text(gint64 microseconds);

FieldRead read_better; /* Better */
FieldRead read_status; /* Status */
FieldRead read_time;   /* gint64: microseconds since 1970 */

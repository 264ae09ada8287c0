/* Runs and results as JSON, for journals, receipts and the output of commands.
 *
 * The caller frees what these functions return. Those that read return NULL after setting the
 * reader's error. Their `more` is a table for further keys of the same object, or all zero. */
#pragma once

#include "model/record.h"

/* Returns an object with the fields of the run, without its results. */
cJSON *run_to_json(const Run *run);

/* Reads what run_to_json() wrote, into a run without results. */
Run *run_from_json(const Reader *reader, const cJSON *object, FieldSet more);

/* Returns an object with the fields and samples of the result, without its summary. */
cJSON *result_to_json(const Result *result);

/* Reads what result_to_json() wrote. It is an error unless the object names a cell of `benchmark`,
 * which is NULL where no benchmark was declared for it. */
Result *result_from_json(const Reader *reader, const cJSON *object, Benchmark *benchmark,
                         FieldSet more);

/* Adds the fields that identify a series: machine, device, environment, benchmark, params, metric
 * and unit. */
void result_put_key(cJSON *object, const Result *result);

/* Adds "machine", "device" and "environment" to the object. */
void context_put(cJSON *object, const Context *context);

/* Adds "benchmark", "params", "metric" and "unit" to the object. */
void result_put_cell_and_metric(cJSON *object, const Result *result);

/* Adds "samples" and "round_sizes". */
void result_put_samples(cJSON *object, const Result *result);

/* Formats microseconds since 1970 as ISO 8601, in UTC. */
char *time_to_text(gint64 microseconds);

/* Likewise, but only the day, such as "2026-01-31". */
char *day_to_text(gint64 microseconds);

/* Readers for tables of fields, each with the type of its target. */
FieldRead read_better; /* Better */
FieldRead read_status; /* Status */
FieldRead read_time;   /* gint64: microseconds since 1970 */

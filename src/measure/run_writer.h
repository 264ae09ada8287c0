/* A run being made: its rounds go to a journal, and at the end to the store. */
#pragma once

#include "measure/accumulator.h"
#include "measure/invocation.h"
#include "measure/journal.h"

typedef struct {
    Invocation *invocation;
    const RunSpec *spec;
    Run *run;
    DeviceEnv device_env;
    ResultAccumulator *accumulator;
    Journal *journal; /* NULL when nothing is recorded */
} RunWriter;

RunWriter *run_writer_new(Invocation *invocation, const RunSpec *spec, GError **error);
void run_writer_free(RunWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunWriter, run_writer_free)

/* From here on the run is as it will be stored, but for its results. */
bool run_writer_start(RunWriter *writer, GError **error);

/* Takes the results of one round of one cell. */
void run_writer_add(RunWriter *writer, GPtrArray *round);

/* Stores the run, and gives it to the invocation. One that cannot be stored is rescued. */
bool run_writer_finish(RunWriter *writer, bool is_whole, GError **error);

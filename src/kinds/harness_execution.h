/* One execution of the command of a "harness" entry, and the results that it left. */
#pragma once

#include "kinds/benchmark_entry.h"
#include "worker/round.h"

typedef struct {
    GPtrArray *cells;   /* Cell: those that it has results of, in its own order */
    GPtrArray *remarks; /* the importer's warnings */
    /* How the execution as a whole ended. It is ok if the command failed, but the results say which
     * cell was the cause. */
    Round outcome;

    /* Private to harness_execution.c. */
    GPtrArray *runs;
    GHashTable *results_by_cell; /* NULL, like `runs`, if it left no results */
    double seconds;
} HarnessExecution;

/* Runs the command, and reads its results. A failure is reported in `outcome`. */
HarnessExecution *harness_execute(const BenchmarkEntry *entry, const char *const *command,
                                  const ExecEnv *env);
void harness_execution_free(HarnessExecution *execution);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HarnessExecution, harness_execution_free)

/* Gives a round what the execution has of its cell, or else a failure. */
void harness_execution_fill_round(const HarnessExecution *execution, Round *round);

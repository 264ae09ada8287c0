/* The folders and variables that a run's benchmark processes get, on top of their suite's. */
#pragma once

#include "kinds/executor.h"
#include "suite/run_spec.h"

/* All of them exist. */
typedef struct {
    const char *invocation_scratch; /* temporary, and for bstore's own files */
    char *scratch;                  /* temporary, and for the benchmarks of this run alone */
    char *artifacts;                /* holds a folder for each cell that leaves something there */
} RunFolders;

/* Returns a copy of `suite_env` in which a program lands on the device, whatever its runtime. */
ExecEnv device_env_new(const ExecEnv *suite_env, const Device *device, const RunFolders *folders);

/* Returns what an executor needs for a round of a cell, and creates the cell's artifact folder.
 * Each cell has its own, so that no check can pass on what another cell left. */
RoundContext round_context_for(const RunSpec *spec, const PlannedCell *planned,
                               const ExecEnv *device_env, const RunFolders *folders);

/* Removes that folder if it is still empty. */
void cell_env_remove(const ExecEnv *cell_env);

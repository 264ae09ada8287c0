/* The folders and variables that a run's benchmark processes get, on top of their suite's. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"
#include "model/benchmark.h"

/* All of them exist. */
typedef struct {
    const char *invocation_scratch; /* temporary, and for bstore's own files */
    char *scratch;                  /* temporary, and for the benchmarks of this run alone */
    char *artifacts;                /* holds a folder for each cell that leaves something there */
} RunFolders;

/* Returns a copy of `suite_env` in which a program lands on the device, whatever its runtime. */
ExecEnv device_env_new(const ExecEnv *suite_env, const Device *device, const RunFolders *folders);

/* Returns a copy of `device_env` for one cell, and creates the cell's artifact folder. Each cell
 * has its own, so that no check can pass on what another cell left. */
ExecEnv cell_env_create(const ExecEnv *device_env, const RunFolders *folders, const Cell *cell);

/* Removes that folder if it is still empty. */
void cell_env_remove(const ExecEnv *cell_env);

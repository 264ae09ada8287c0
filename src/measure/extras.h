/* Adds instruction counts and profiles to runs whose timing is over, in processes of their own.
 *
 * A tool that fails costs only what it was to give. The observer is warned, and the cell's time
 * gets a note with the reason. */
#pragma once

#include "measure/cell_run.h"

/* One run that is being written. */
typedef struct {
    const RunSpec *spec;
    const SuiteRun *cells;
    RunWriter *writer;
} TimedRun;

/* Adds what the invocation asks for to each cell that has a time. It fails only if the user
 * interrupts it, or if there is no room for temporary files. */
bool extras_measure(const Invocation *invocation, const TimedRun *run, GError **error);

/* Counts where a command's own time goes, for --timings. Only the thread that called
 * timings_start() is counted. */
#pragma once

#include "base/common.h"

/* What a command is busy with. At any time it is in exactly one phase. */
typedef enum {
    PHASE_START,
    PHASE_CONFIG,
    PHASE_GIT,
    PHASE_DEVICES,
    PHASE_PROVENANCE,
    PHASE_HASHING,
    PHASE_STORE,
    PHASE_RENDERING,
    PHASE_BUILD,
    PHASE_BENCHMARKS,
    PHASE_OTHER
} Phase;
enum { PHASE_COUNT = PHASE_OTHER + 1 };

/* The phases' names as they are printed, followed by NULL. */
extern const char *const PHASE_NAMES[];

/* Starts counting. The processor time that was used before is counted as PHASE_START. */
void timings_start(void);

/* Lends the seconds so far, indexed by Phase. Returns NULL if counting was never started. */
const double *timings_read(void);

/* Counts the rest of the enclosing block towards a phase, except for the time in phases that are
 * entered within it. */
#define TIME_PHASE(phase)                                                                          \
    G_GNUC_UNUSED __attribute__((cleanup(timings_resume))) const Phase outer_phase =               \
        timings_enter(phase)

/* These are the two halves of TIME_PHASE. The first enters a phase and returns the one that it
 * left, and the second goes back to that. */
Phase timings_enter(Phase phase);
void timings_resume(const Phase *outer);

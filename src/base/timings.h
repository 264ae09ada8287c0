/* Where a command's own time goes, for --timings. Only the main thread counts. */
#pragma once

#include "base/common.h"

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
extern const char *const PHASE_NAMES[];

/* Until it is called, nothing is counted. The processor time so far is taken for the start-up. */
void timings_start(void);

/* Lends the seconds of each phase so far; NULL when they are not counted. */
const double *timings_read(void);

/* Counts the rest of a block towards a phase, less what is spent on others meanwhile. */
#define TIME_PHASE(phase)                                                                          \
    G_GNUC_UNUSED __attribute__((cleanup(timings_resume))) const Phase outer_phase =               \
        timings_enter(phase)
Phase timings_enter(Phase phase);
void timings_resume(const Phase *outer);

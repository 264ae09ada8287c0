#include "base/timings.h"

#include "base/clock.h"

#include <time.h>

const char *const PHASE_NAMES[] = {"start-up",   "config",     "git",   "device discovery",
                                   "provenance", "hashing",    "store", "rendering",
                                   "build",      "benchmarks", "other", NULL};

static _Thread_local struct {
    bool is_running;
    Phase phase;
    double since;
    double seconds[PHASE_COUNT];
} timer;

void timings_start(void) {
    timer.is_running = true;
    timer.phase = PHASE_OTHER;
    timer.since = clock_seconds();
    timer.seconds[PHASE_START] = (double)clock() / CLOCKS_PER_SEC;
}

Phase timings_enter(Phase phase) {
    Phase outer = timer.phase;
    if (timer.is_running) {
        double now = clock_seconds();
        timer.seconds[outer] += now - timer.since;
        timer.since = now;
        timer.phase = phase;
    }
    return outer;
}

void timings_resume(const Phase *outer) {
    timings_enter(*outer);
}

const double *timings_read(void) {
    timings_enter(timer.phase);
    return timer.is_running ? timer.seconds : NULL;
}

#include "base/timings.h"

#include "base/clock.h"

#include <time.h>

const char *const PHASE_NAMES[] = {"start-up",   "config",     "git",   "device discovery",
                                   "provenance", "hashing",    "store", "rendering",
                                   "build",      "benchmarks", "other", NULL};

static _Thread_local struct {
    bool is_on;
    Phase phase;
    double since;
    double seconds[PHASE_COUNT];
} ledger;

void timings_start(void) {
    ledger.is_on = true;
    ledger.phase = PHASE_OTHER;
    ledger.since = clock_seconds();
    ledger.seconds[PHASE_START] = (double)clock() / CLOCKS_PER_SEC;
}

Phase timings_enter(Phase phase) {
    Phase outer = ledger.phase;
    if (ledger.is_on) {
        double now = clock_seconds();
        ledger.seconds[outer] += now - ledger.since;
        ledger.since = now;
        ledger.phase = phase;
    }
    return outer;
}

void timings_resume(const Phase *outer) {
    timings_enter(*outer);
}

const double *timings_read(void) {
    timings_enter(ledger.phase);
    return ledger.is_on ? ledger.seconds : NULL;
}

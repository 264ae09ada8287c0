/* Tells how long a run will take, before it starts. */
#pragma once

#include "measure/settings.h"
#include "store/store.h"
#include "suite/run_spec.h"

typedef struct {
    double seconds;
    guint cells, devices;
    bool is_guess; /* some device has no earlier run of the same cells to go by */
} Duration;

/* Estimates the time of the RunSpecs of one build, measured one after the other and not in pairs.
 * `store` may be NULL. */
Duration duration_estimate(const GPtrArray *specs, const MeasureSettings *settings, Store *store);

/* Returns a sentence that gives the estimate, and what it rests on. */
char *duration_describe(const Duration *duration);

/* Keeps in a run's provenance how long it took, for later estimates. */
void duration_record(Run *run, const RunSpec *spec, const MeasureSettings *settings,
                     double seconds);

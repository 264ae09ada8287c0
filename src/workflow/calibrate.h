/* `bstore calibrate`: compares the checkout's build with itself, to learn what this machine can
 * resolve. */
#pragma once

#include "host/noise.h"
#include "measure/invocation.h"

typedef enum { METHOD_PAIRED, METHOD_UNPAIRED, METHOD_COUNT } Method;
extern const char *const METHOD_NAMES[];

typedef struct {
    const Result *result; /* of a paired run, which the invocation holds */
    /* The least change that is found 19 times in 20, as a fraction; NaN when there is no telling.
     */
    double changes[METHOD_COUNT];
    guint pairs;
} MinDetectableChange;

typedef struct {
    GArray *detectable_changes; /* MinDetectableChange: for each primary metric, or cell without
                                   values */
    GPtrArray *noises;          /* Noise */
} Calibration;

/* `label` is as for measure_checkout(). `runs` is how many ordinary runs to take beside the
 * pairing; 0 for the default. */
Calibration *calibrate(Invocation *invocation, const char *label, guint runs, GError **error);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

/* As the config's "thresholds": for each benchmark, a round figure that all its cells resolve. */
cJSON *calibration_thresholds(const Calibration *calibration, Method method);

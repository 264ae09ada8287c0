/* The work of `bstore calibrate`. It compares the checkout's build with itself, an A/A test, to
 * learn the smallest change that this machine can detect. */
#pragma once

#include "host/noise.h"
#include "measure/invocation.h"

/* How two revisions may be compared: as by `continuous`, or as two recorded runs. */
typedef enum { METHOD_PAIRED, METHOD_UNPAIRED, METHOD_COUNT } ComparisonMethod;
extern const char *const METHOD_NAMES[];

typedef struct {
    const Result *result; /* of a paired run, which the invocation owns */
    /* For each method, the smallest change that would be found 19 times in 20, as a fraction. It is
     * NaN where the runs do not tell. */
    double changes[METHOD_COUNT];
    guint pairs;
} MinDetectableChange;

typedef struct {
    GArray *detectable_changes; /* MinDetectableChange: for each primary metric or failed cell */
    GPtrArray *noises;          /* Noise: what was seen to disturb the machine */
} Calibration;

/* Records a pairing and `runs` ordinary runs in each context; 0 asks for the default number.
 * `label` is the revision to record them under, or NULL. The invocation must outlive the result. */
Calibration *calibrate(Invocation *invocation, const char *label, guint runs, GError **error);
void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

/* Returns a list for the config's "thresholds". It gives each benchmark a round figure that all of
 * its cells can detect. */
cJSON *calibration_thresholds(const Calibration *calibration, ComparisonMethod method);

/* `bstore devices --measure`: finds the most bandwidth and arithmetic that each device attains.
 *
 * The kernels are those of the bundled suite's program "peaks". It is built in a temporary folder
 * with this host's compilers, so that the CPU's kernels use all of its instructions. */
#pragma once

#include "measure/invocation.h"
#include "model/peaks.h"

typedef struct {
    char *device; /* its id */
    DevicePeaks peaks;
    char *gaps[RATE_COUNT]; /* why a rate is missing, or NULL */
    bool has_failure;       /* some kernel failed, and was not merely skipped */
} MeasuredPeaks;

/* Measures the devices that the request selects, and adds a note to the project's store for each
 * that gave any peak. Returns an array that owns a MeasuredPeaks for each device. */
GPtrArray *measure_peaks(Project *project, const MeasureRequest *request, GError **error);

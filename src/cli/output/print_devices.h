/* Prints what `bstore devices` found. */
#pragma once

#include "cli/options/options.h"
#include "workflow/measure_peaks.h"

/* It borrows everything. */
typedef struct {
    const GPtrArray *devices;          /* Device */
    const GPtrArray *missing_backends; /* MissingBackend */
    const DevicePeaks *peaks;          /* as the store has them, one for each device */
    const GPtrArray *measured;         /* MeasuredPeaks, or NULL without --measure */
} DeviceListing;

void print_devices(const DeviceListing *listing, Format format);

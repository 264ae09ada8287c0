/* The rates that kernel authors read, and a device's peaks: the most of each that it was seen to
 * attain, as `bstore devices --measure` records them. */
#pragma once

#include "base/fields.h"
#include "model/record.h"

typedef enum { RATE_BANDWIDTH, RATE_FP32, RATE_FP64, RATE_COUNT } Rate;

/* For each Rate, the derived metric that holds it. Its name is the rate's key in JSON too. */
extern const Metric RATE_METRICS[RATE_COUNT];

/* Returns the Rate that a metric holds, or RATE_COUNT if it is any other. */
Rate rate_of_metric(const Metric *metric);

typedef struct {
    double rates[RATE_COUNT]; /* 0 for one that could not be measured */
    gint64 measured;          /* in microseconds since 1970; 0 if they never were */
} DevicePeaks;

/* Returns a result's value as a fraction of the peak of its rate, or NaN if it has no such peak. */
double peaks_share(const DevicePeaks *peaks, const Result *result);

/* Returns a new object with each rate, which is null where it is unknown. */
cJSON *peaks_to_json(const DevicePeaks *peaks);

/* Reads that into the rates of a DevicePeaks. */
FieldRead read_peaks;

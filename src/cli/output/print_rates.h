/* Words a result's rates, and their shares of its device's peaks. */
#pragma once

#include "cli/output/report.h"
#include "model/peaks.h"
#include "store/store.h"

/* The peaks of one context at a time, which are read from the store when the context changes. It
 * starts with only `store`, which may be NULL, and needs no freeing. */
typedef struct {
    Store *store;
    const Context *context;
    DevicePeaks peaks;
} PeakLookup;

/* Lends the peaks of the result's device, until the next call. */
const DevicePeaks *peak_lookup(PeakLookup *lookup, const Result *result);

/* Returns the share that a rate is of its peak, such as "45% of peak" or "12% of fp64 peak".
 * Returns NULL for a result that has no share. */
char *describe_share(const DevicePeaks *peaks, const Result *result);

/* Returns a rate with any share, such as "12.3 GB/s, 45% of peak". `rate` may be NULL, and then so
 * is the text. */
char *describe_rate(const DevicePeaks *peaks, const Result *rate);

/* Adds a line that says what the shares of a table are of, or how to get them. */
void report_peaks(Report *report, const DevicePeaks *peaks, const Context *context);

/* Adds a cell for each Rate, which is empty where it was not measured. */
#define PEAK_COLUMNS ">peak bandwidth|>peak fp32|>peak fp64"
void report_peak_cells(Report *report, const DevicePeaks *peaks);

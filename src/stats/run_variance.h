/* How much the value of a series varies from run to run. */
#pragma once

#include "model/record.h"

/* All zero when nothing is known. */
typedef struct {
    double variance;
    guint df;
    double round_variance, rounds; /* within the typical run */
    bool is_log; /* of logarithms, or of plain values where some are not positive */
} RunVariance;

/* How a run's code relates to that of the run before it in the list. */
typedef enum {
    CODE_SAME,
    CODE_OTHER,     /* so a lasting change of level may be real */
    CODE_UNDER_TEST /* so any change of level may be real */
} CodeChange;

typedef struct {
    Summary summary;
    CodeChange code;
} RunSummary;

/* `summaries` are oldest first, with the runs of each revision together. */
RunVariance run_variance_estimate(const RunSummary *summaries, guint count);

/* The same on the scale asked for, near `value`. */
RunVariance run_variance_on_scale(const RunVariance *run_variance, bool is_log, double value);

/* The variance to expect of a run with so many rounds, which may be infinite. */
double run_variance_expected(const RunVariance *run_variance, double rounds);

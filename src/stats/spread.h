/* How much a series varies from run to run, beyond what the rounds of each run show. */
#pragma once

#include "base/record.h"

/* All zero when nothing is known. */
typedef struct {
    double variance;
    guint freedom;
    bool is_log; /* of logarithms, or of plain values where some are not positive */
} Spread;

/* How a run's code relates to that of the run before it in the list. */
typedef enum {
    CODE_SAME,
    CODE_OTHER,   /* so a lasting change of level may be real */
    CODE_ON_TRIAL /* so any change of level may be real */
} Code;

typedef struct {
    Summary summary;
    Code code;
} Level;

/* `levels` are oldest first, with the runs of each revision together. */
Spread spread_of_levels(const Level *levels, guint count);

/* Its variance on the scale asked for, near `value`. */
double spread_variance(const Spread *spread, bool is_log, double value);

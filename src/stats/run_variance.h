/* How much the value of a series varies from run to run. */
#pragma once

#include "model/record.h"

/* All zero when nothing is known. */
typedef struct {
    double variance;
    guint freedom;
    double round_variance, rounds; /* within the typical run */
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

/* The same on the scale asked for, near `value`. */
Spread spread_on_scale(const Spread *spread, bool is_log, double value);

/* The variance to expect of a run with so many rounds, which may be infinite. */
double spread_expect(const Spread *spread, double rounds);

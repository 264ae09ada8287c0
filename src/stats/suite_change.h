/* Sums up the ratios of a suite's cells: their geometric mean, and whether they moved together. */
#pragma once

#include "base/common.h"

/* The change of one cell. All members are on the scale of logarithms. */
typedef struct {
    double change;
    double own_error;    /* the standard error that is independent of other cells, or NaN */
    double shared_error; /* that which other cells may have too, as from a slow machine */
    double threshold;
} CellChange;

typedef struct {
    guint count;      /* of cells; with fewer than 2, nothing else is set */
    double ratio;     /* the geometric mean */
    double low, high; /* its 95% interval, or NaN */
    double typical;   /* the median ratio */
    guint alike;      /* how many cells moved in the direction of that */
    bool is_shift;    /* nearly all cells moved one way, and typically by half their threshold */
} SuiteChange;

SuiteChange suite_change_of(const CellChange *cells, guint count);

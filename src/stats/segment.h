/* Private to the detector of steps: a history on the scale on which it is judged, and what can be
 * said of its stretches. A stretch runs from `first` up to, and without, `end`. */
#pragma once

#include "base/common.h"

/* One value of a history, with the standard error that its own run gave it, or 0 for none. */
typedef struct {
    double value, error;
} Observation;

typedef struct {
    guint count;
    bool is_log;
    double *values, *errors;
    double *weights; /* less for values whose errors are unusually large */
    double noise;    /* the standard deviation, as successive differences tell it */
    guint *order;    /* positions, by value */
    double *scores;  /* room for scaled_series_score() */
    double *sorted;  /* room for scaled_series_level() */
} ScaledSeries;

ScaledSeries scaled_series_new(const Observation *history, guint count);
void scaled_series_clear(ScaledSeries *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScaledSeries, scaled_series_clear)

/* Sets the stretch's scores: its weighted ranks, with mean 0 and variance 1, or all 0. */
void segment_score_ranks(const ScaledSeries *series, guint first, guint end);

typedef struct {
    guint count;
    double level;     /* the mean of its values, without the outer ones */
    double deviation; /* of its values, as their quartiles tell it */
    double error;     /* of the level, as the values' own errors tell it */
    double least, most;
} SegmentStats;

SegmentStats segment_stats(const ScaledSeries *series, guint first, guint end);

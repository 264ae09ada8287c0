/* The lower half of the step detector: a history on the scale on which it is searched, and the
 * statistics of its segments. A segment is the values from index `first` up to, but not including,
 * `end`. It is never empty. */
#pragma once

#include "base/common.h"

/* One value of a history, with the standard error that its own run gave it, or 0 for none. */
typedef struct {
    double value, error;
} Observation;

/* A history that is prepared for the search. Each array has `count` elements. The functions below
 * write to the scratch arrays even through a const pointer, so threads cannot share a series. */
typedef struct {
    guint count;
    bool is_log; /* `values` are logarithms, as they are when all observations are positive */
    double *values;
    double *errors;  /* the values' standard errors, on the same scale */
    double *weights; /* 1, or less for a value whose error is unusually large */
    double noise;    /* the values' standard deviation, estimated from successive differences */
    guint *order;    /* the indices of the values, sorted by value */
    double *scores;  /* scratch, where segment_score_ranks() leaves its result */
    double *sorted;  /* scratch for sorting */
} ScaledSeries;

/* Prepares a history of at least one observation. The caller clears the result. */
ScaledSeries scaled_series_new(const Observation *history, guint count);

/* Frees the arrays of the series. */
void scaled_series_clear(ScaledSeries *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScaledSeries, scaled_series_clear)

/* Sets the `scores` of a segment to its values' weighted ranks within it, standardised to mean 0
 * and variance 1. If the values are all equal, the scores are 0. */
void segment_score_ranks(const ScaledSeries *series, guint first, guint end);

/* The statistics of one segment, on the scale of its series. */
typedef struct {
    guint count;
    double level;     /* the trimmed mean of its values; for a short segment, their median */
    double deviation; /* their standard deviation, estimated from their quartiles */
    double error;     /* the standard error of the level, from the values' own errors */
    double least, most;
} SegmentStats;

/* Returns the statistics of a segment. */
SegmentStats segment_stats(const ScaledSeries *series, guint first, guint end);

/* Values that follow each other are often alike, as when a machine is slow for some days. Returns
 * the factor, of at least 1, by which that makes the level of a segment less certain than its count
 * suggests. It goes by the two segments from `first` to `at`, and from there to `end`. */
double segment_dependence(const ScaledSeries *series, guint first, guint at, guint end,
                          const SegmentStats sides[2]);

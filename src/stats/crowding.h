/* Finds the levels at which the controls of short samples hold steady. docs/sampling.md gives the
 * method.
 *
 * The *crowding* of a reading is the time of the wide control loop over that of the chain. It does
 * not depend on the clock rate. While the benchmark has its core to itself, the crowding stays at a
 * *floor* that is a constant of the processor's model. On a host that is nearly always busy there
 * is often a second, *shared* level, at which the core's other thread is doing one particular
 * thing. */
#pragma once

#include "base/common.h"

/* One short sample, with the readings of the controls on both sides of it. */
typedef struct {
    double seconds;     /* of all its iterations */
    double lost;        /* the seconds for which something else had the processor */
    double chain;       /* the seconds of the chain loop: the mean of the two readings */
    double crowding[2]; /* before and after */
} ShortSample;

/* What a run knows of the two levels. Each is INFINITY while it is unknown. */
typedef struct {
    double floor, shared;
} CrowdingLevels;

typedef enum { LEVEL_FLOOR, LEVEL_SHARED, LEVEL_COUNT } LevelKind;

static inline double crowding_level(const CrowdingLevels *levels, LevelKind kind) {
    return kind == LEVEL_FLOOR ? levels->floor : levels->shared;
}

/* Returns the lowest level at which the crowding of these samples held steady, or INFINITY if it
 * never did. */
double crowding_find_floor(const ShortSample *samples, guint count);

/* Whether two levels are the same, as far as readings vary. Neither INFINITY nor NaN is any. */
bool crowding_same_level(double a, double b);

/* Whether the readings on both sides of a sample are at a level. */
bool short_sample_is_at(const ShortSample *sample, double level);

/* Counts readings by their crowding. A zeroed one is empty. */
enum { CROWDING_BINS = 600 };
typedef struct {
    double counts[CROWDING_BINS], sums[CROWDING_BINS];
    double total;
} CrowdingHistogram;

void crowding_histogram_add(CrowdingHistogram *histogram, const ShortSample *samples, guint count);

/* Returns the most common level that is well above the floor, or INFINITY if none stands out. The
 * `usual` one, which may be INFINITY, is preferred even to one that is somewhat more common. */
double crowding_find_shared(const CrowdingHistogram *histogram, double floor, double usual);

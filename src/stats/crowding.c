#include "stats/crowding.h"

#include <math.h>

/* The crowding holds steady when so many readings in a row are within this factor of each other.
 * Readings of a shared core seldom do, since the other thread's demands keep changing. */
enum { STEADY_READINGS = 8 };
static const double STEADY_FACTOR = 1.02;

/* A reading is at a level if it is within the first factor of it. Two levels are the same if they
 * are within the second. */
static const double READING_FACTOR = 1.02, LEVEL_FACTOR = 1.03;

/* The bins of the histogram are this wide on the scale of logarithms, with a crowding of 1 in the
 * middle one. A level takes in a bin and both its neighbours. */
static const double BIN_WIDTH = 0.01;

/* The shared level is at least this factor above the floor, and has this share of all readings. */
static const double MIN_SHARED_FACTOR = 1.2, MIN_SHARED_SHARE = 0.08;

/* Runs can only be compared at the same level, so another replaces the usual one only if it is this
 * many times as common. */
static const double USUAL_ADVANTAGE = 3;

double crowding_find_floor(const ShortSample *samples, guint count) {
    double floor = INFINITY;
    for (guint first = 0; first + STEADY_READINGS <= count; first++) {
        double least = INFINITY, most = 0, sum = 0;
        for (guint i = first; i < first + STEADY_READINGS; i++) {
            least = fmin(least, samples[i].crowding[1]);
            most = fmax(most, samples[i].crowding[1]);
            sum += samples[i].crowding[1];
        }
        if (most <= least * STEADY_FACTOR)
            floor = fmin(floor, sum / STEADY_READINGS);
    }
    return floor;
}

bool crowding_same_level(double a, double b) {
    return a / b <= LEVEL_FACTOR && b / a <= LEVEL_FACTOR;
}

static bool is_at(double crowding, double level) {
    return crowding <= level * READING_FACTOR && level <= crowding * READING_FACTOR;
}

bool short_sample_is_at(const ShortSample *sample, double level) {
    return is_at(sample->crowding[0], level) && is_at(sample->crowding[1], level);
}

void crowding_histogram_add(CrowdingHistogram *histogram, const ShortSample *samples, guint count) {
    for (const ShortSample *sample = samples; sample < samples + count; sample++) {
        double bin = rint(log(sample->crowding[1]) / BIN_WIDTH + CROWDING_BINS / 2.0);
        histogram->total++;
        if (bin >= 0 && bin < CROWDING_BINS) {
            histogram->counts[(int)bin]++;
            histogram->sums[(int)bin] += sample->crowding[1];
        }
    }
}

double crowding_find_shared(const CrowdingHistogram *histogram, double floor, double usual) {
    const double *counts = histogram->counts, *sums = histogram->sums;
    double shared = INFINITY, best = 0;
    for (int bin = 1; bin + 1 < CROWDING_BINS; bin++) {
        double count = counts[bin - 1] + counts[bin] + counts[bin + 1];
        double level = (sums[bin - 1] + sums[bin] + sums[bin + 1]) / count;
        double score = count * (crowding_same_level(level, usual) ? USUAL_ADVANTAGE : 1);
        if (level > MIN_SHARED_FACTOR * floor && score > MIN_SHARED_SHARE * histogram->total &&
            score > best) {
            shared = level;
            best = score;
        }
    }
    return shared;
}

/* What the store's pairings say about each series. A pairing's ratio is in its samples, which a
 * scan of the series does not read, so all pairings are reduced to ratios beforehand. */
#pragma once

#include "config/config.h"
#include "history/timeline.h"
#include "store/scan.h"

/* One side of one pairing, for one series. */
typedef struct {
    guint commit_index;
    bool is_short; /* it has short samples, and so cannot be compared with an ordinary run */
    double plain;  /* the value of its plain samples, or NaN */

    /* For the new side of a complete pairing of two commits. Otherwise `reference` is NO_COMMIT. */
    int reference;    /* the index of the old side's commit */
    double log_ratio; /* new over old */
    double margin;    /* half the width of that logarithm's interval */
} PairedResult;

typedef struct Pairings Pairings;

/* The config gives the thresholds by which pairings are judged. It uses all cores. */
Pairings *pairings_load(const Store *store, const Timeline *timeline, const Config *config,
                        GError **error);
void pairings_free(Pairings *pairings);

/* Lends the array of PairedResult of a series, in the order of their commits. Gives NULL for a
 * series that has none. */
const GArray *pairings_of_series(const Pairings *pairings, const SeriesKey *key, guint context);

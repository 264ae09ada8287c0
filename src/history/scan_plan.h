/* Divides a store's measures into the pieces in which their histories are read. */
#pragma once

#include "project/filter.h"
#include "store/scan.h"

/* The measures of one sheet, in series_key_order(). */
typedef struct {
    guint number;
    const SeriesKey **series_keys;
    guint count;
    guint least; /* of their ids */
} KeyChunk;

/* Leaves whose measures lie close together in each run. */
typedef struct {
    GPtrArray *chunks; /* KeyChunk */
    GArray *id_ranges; /* IdRange: they cover the measures, and few others */
    guint first, last; /* the ends of those */
} ScanBatch;

typedef struct {
    GPtrArray *batches;     /* ScanBatch */
    GPtrArray *series_keys; /* which leaves borrow from */
} ScanPlan;

/* Of the benchmarks that pass the filter, for a store with so many runs. */
ScanPlan scan_plan_make(const Dictionary *dictionary, const Filter *filter, guint runs);
void scan_plan_clear(ScanPlan *batches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScanPlan, scan_plan_clear)

/* By benchmark, cell and metric, as readers see them; the one that holds a cell's statuses first.
 */
int series_key_order(const SeriesKey *a, const SeriesKey *b);
bool series_keys_share_cell(const SeriesKey *a, const SeriesKey *b);

/* Whether it is the metric under which result_new_status() files a cell without values. */
bool series_key_holds_statuses(const SeriesKey *series_key);

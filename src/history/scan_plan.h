/* Divides a store's series keys into the batches in which series.c reads their histories.
 *
 * The store keeps results by run, and within a run by the id of their series key. Reading a batch
 * therefore means reading a few ranges of ids from every run. A good batch has keys whose ids lie
 * close together, and is small enough for all its points to fit in memory. */
#pragma once

#include "project/filter.h"
#include "store/scan.h"

/* The series keys of one benchmark, or of some of its cells if it has very many. A cell is never
 * split. Each chunk becomes one BenchmarkSeries. */
typedef struct {
    guint number;           /* chunks are numbered from 0, in the order of their keys */
    const SeriesKey **keys; /* in series_key_order() */
    guint count;            /* at least 1 */
    guint least_id;
} KeyChunk;

/* The chunks that one thread reads in one pass over the runs. */
typedef struct {
    GPtrArray *chunks; /* KeyChunk */
    GArray *id_ranges; /* IdRange, ascending: they cover the chunks' keys, and a few others */
    IdRange span;      /* from the start of the first range to the end of the last */
} ScanBatch;

typedef struct {
    GPtrArray *batches;     /* ScanBatch */
    GPtrArray *sorted_keys; /* SeriesKey: the array that the chunks point into */
} ScanPlan;

/* Plans the reading of the benchmarks that pass the filter, from a store with `run_count` runs. The
 * plan borrows its keys from the dictionary. */
ScanPlan scan_plan_make(const Dictionary *dictionary, const Filter *filter, guint run_count);
void scan_plan_clear(ScanPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScanPlan, scan_plan_clear)

/* Orders keys by benchmark, cell and metric, with the one that holds statuses first in each cell.
 * It returns 0 for different keys that a rename has joined into one series. */
int series_key_order(const SeriesKey *a, const SeriesKey *b);

/* Whether two keys are metrics of the same cell. */
bool series_keys_share_cell(const SeriesKey *a, const SeriesKey *b);

/* Whether the key's metric is the time, under which result_new_status() records that a cell was
 * skipped or failed. */
bool series_key_holds_statuses(const SeriesKey *key);

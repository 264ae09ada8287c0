/* Divides a store's measures into the pieces in which their histories are read. */
#pragma once

#include "project/filter.h"
#include "store/scan.h"

/* The measures of one sheet, in measure_order(). */
typedef struct {
    guint number;
    const Measure **measures;
    guint count;
    guint least; /* of their ids */
} Leaf;

/* Leaves whose measures lie close together in each run. */
typedef struct {
    GPtrArray *leaves; /* Leaf */
    GArray *sweeps;    /* Sweep: they cover the measures, and few others */
    guint first, last; /* the ends of those */
} Band;

typedef struct {
    GPtrArray *bands;    /* Band */
    GPtrArray *measures; /* which leaves borrow from */
} Bands;

/* Of the benchmarks that pass the filter, for a store with so many runs. */
Bands bands_plan(const Glossary *glossary, const Filter *filter, guint runs);
void bands_clear(Bands *bands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bands, bands_clear)

/* By benchmark, cell and metric, as readers see them; the one that holds a cell's statuses first.
 */
int measure_order(const Measure *a, const Measure *b);
bool measures_share_cell(const Measure *a, const Measure *b);

/* Whether it is the metric under which result_new_status() files a cell without values. */
bool measure_holds_statuses(const Measure *measure);

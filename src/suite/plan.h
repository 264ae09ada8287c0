/* Which cells a device runs, in what order, and why it skips the others. A pure function of the
 * declarations and the device. */
#pragma once

#include "device/device.h"
#include "suite/suite.h"

typedef struct {
    const SuiteBenchmark *declared;
    Cell *cell;
    const CellRequirements *requirements;
    /* Cells that differ in size alone form a group, and its smallest is checked for all. */
    guint group;
    bool check_only; /* the filter leaves it out, but a larger cell needs its check */
    char *skip;      /* why the device does not run it, or NULL */
} PlannedCell;

typedef struct {
    GPtrArray *cells; /* PlannedCell: benchmark by benchmark, cheapest first */
    guint groups;
    guint dealt; /* the groups that pass the filter, in any shard */
} Plan;

/* Benchmarks that do not declare the device's back end have no tasks. */
Plan *plan_make(const GPtrArray *benchmarks, const Device *device, double memory_fraction,
                const Filter *filter);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

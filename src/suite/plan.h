/* Decides which cells a device runs, in what order, and why it skips the others. A plan is a pure
 * function of the declarations, the device and the filter.
 *
 * Cells that differ only in size form a check group. The output of the group's smallest cell is
 * checked, and that check counts for the larger ones. */
#pragma once

#include "device/device.h"
#include "kinds/benchmark_list.h"
#include "project/filter.h"

typedef struct {
    const SuiteBenchmark *declared;
    Cell *cell;
    const CellRequirements *requirements;
    guint group;     /* the number of its check group, from 0 */
    bool check_only; /* the filter leaves it out, but a larger cell needs its check */
    char *skip;      /* why the device does not run it, or NULL */
} PlannedCell;

/* Whether the cell is to be timed, and is neither skipped nor there only for its check. */
static inline bool planned_cell_is_timed(const PlannedCell *planned) {
    return !planned->skip && !planned->check_only;
}

typedef struct {
    GPtrArray *cells; /* PlannedCell: benchmark by benchmark, and in each the cheapest first */
    guint group_count;
    guint groups_in_all_shards; /* that pass the filter, whichever shard they fall to */
} Plan;

/* Plans a list of SuiteBenchmark, which must outlive the plan. A cell is skipped if it needs more
 * than `memory_fraction` of the device's memory, a larger buffer than it can give, or fp64 that it
 * lacks. The smallest size is never skipped for memory. Benchmarks that do not declare the device's
 * back end are left out altogether. */
Plan *plan_make(const GPtrArray *benchmarks, const Device *device, double memory_fraction,
                const Filter *filter);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Takes the cells of a set out of the plan. One whose check the remaining cells need stays for that
 * alone. */
void plan_leave_out(Plan *plan, GHashTable *cells);

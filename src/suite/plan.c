#include "suite/plan.h"

#include "base/units.h"

#include <math.h>

static void planned_cell_free(PlannedCell *planned) {
    cell_unref(planned->cell);
    g_free(planned->skip);
    g_free(planned);
}

/* The product of the size axes whose values are numbers, for cells that declare no cost. */
static double numeric_size(const Cell *cell) {
    double size = 1;
    for (guint i = 0; i < cell->benchmark->axes->len; i++) {
        const Axis *axis = cell->benchmark->axes->pdata[i];
        double value = axis->is_size ? units_parse(cell_value(cell, i), UNIT_BYTES) : NAN;
        if (isfinite(value))
            size *= value;
    }
    return size;
}

static int cheapest_first(gconstpointer first, gconstpointer second) {
    const PlannedCell *a = *(const PlannedCell *const *)first,
                      *b = *(const PlannedCell *const *)second;
    int order = order_numbers(a->requirements->memory, b->requirements->memory);
    if (order == 0)
        order = order_numbers(a->requirements->work, b->requirements->work);
    return order != 0 ? order : order_numbers(numeric_size(a->cell), numeric_size(b->cell));
}

/* Numbers the combinations of the axes that are not size axes. */
static guint combination_of(const Cell *cell) {
    guint combination = 0;
    for (guint i = 0; i < cell->benchmark->axes->len; i++) {
        const Axis *axis = cell->benchmark->axes->pdata[i];
        if (!axis->is_size)
            combination = combination * axis->count + cell->positions[i];
    }
    return combination;
}

static char *memory_skip_reason(const CellRequirements *requirements, const Device *device,
                                double fraction) {
    if (requirements->memory > fraction * device->memory_bytes) {
        g_autofree char *needed = units_format(requirements->memory, UNIT_BYTES);
        g_autofree char *total = units_format(device->memory_bytes, UNIT_BYTES);
        return g_strdup_printf("needs %s, over %g%% of this device's %s", needed, fraction * 100,
                               total);
    }
    if (requirements->largest_buffer > device->largest_buffer_bytes) {
        g_autofree char *needed = units_format(requirements->largest_buffer, UNIT_BYTES);
        g_autofree char *largest = units_format(device->largest_buffer_bytes, UNIT_BYTES);
        return g_strdup_printf("needs a buffer of %s, over this device's largest of %s", needed,
                               largest);
    }
    return NULL;
}

/* What planning needs to know about one check group. */
typedef struct {
    PlannedCell *smallest; /* of the cells that the device can run */
    bool is_wanted;        /* one of its cells passes the filter and runs */
    guint shard;           /* from 1; 0 until it has been given one */
} PlanGroup;

/* Groups go to the shards round-robin. They stay whole, since one check serves all their cells. */
static bool is_in_shard(Plan *plan, PlanGroup *group, Shard shard) {
    if (group->shard == 0) {
        group->shard = plan->groups_in_all_shards % MAX(shard.count, 1) + 1;
        plan->groups_in_all_shards++;
    }
    return shard.count == 0 || group->shard == shard.number;
}

/* Returns all cells of a benchmark, cheapest first. The array does not free them. */
static GPtrArray *list_cells(const SuiteBenchmark *declared, const Filter *filter) {
    Benchmark *benchmark = declared->declaration->benchmark;
    guint count = benchmark_cell_count(benchmark);
    GPtrArray *cells = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++) {
        PlannedCell *planned = g_new(PlannedCell, 1);
        *planned = (PlannedCell){
            .declared = declared,
            .cell = cell_new(benchmark, i),
            .requirements = &declared->declaration->requirements[i],
        };
        planned->check_only = !filter_cell(filter, planned->cell, planned->requirements->smoke);
        g_ptr_array_add(cells, planned);
    }
    g_ptr_array_sort(cells, cheapest_first);
    return cells;
}

static void plan_benchmark(Plan *plan, const SuiteBenchmark *declared, const Device *device,
                           double fraction, const Filter *filter) {
    g_autoptr(GPtrArray) cells = list_cells(declared, filter);
    g_autofree PlanGroup *groups = g_new0(PlanGroup, cells->len);
    bool has_sizes = benchmark_has_size_axes(declared->declaration->benchmark);
    bool is_first = true;
    EACH(PlannedCell, planned, cells) {
        PlanGroup *group = &groups[combination_of(planned->cell)];
        if (planned->requirements->skip) {
            planned->skip = g_strdup(planned->requirements->skip);
            continue;
        }
        if (planned->requirements->needs_fp64 && !planned->requirements->on_host && !device->fp64) {
            planned->skip = g_strdup("needs fp64, which this device lacks");
            continue;
        }
        /* The smallest cell runs whatever it needs, so that a device too small for all of them
         * fails loudly. Without size axes each cell is a group, and only the cheapest is forced. */
        bool is_forced = has_sizes ? !group->smallest : is_first;
        if (!is_forced)
            planned->skip = memory_skip_reason(planned->requirements, device, fraction);
        is_first = false;

        if (!group->smallest) {
            group->smallest = planned;
            planned->group = plan->group_count++;
        }
        planned->group = group->smallest->group;
        group->is_wanted |= !planned->check_only && !planned->skip;
    }

    EACH(PlannedCell, planned, cells) {
        PlanGroup *group = &groups[combination_of(planned->cell)];
        bool is_needed = !planned->check_only || (group->smallest == planned && group->is_wanted);
        if (is_needed && is_in_shard(plan, group, filter->shard))
            g_ptr_array_add(plan->cells, planned);
        else
            planned_cell_free(planned);
    }
}

Plan *plan_make(const GPtrArray *benchmarks, const Device *device, double memory_fraction,
                const Filter *filter) {
    Plan *plan = g_new0(Plan, 1);
    plan->cells = g_ptr_array_new_with_free_func((GDestroyNotify)planned_cell_free);
    EACH(const SuiteBenchmark, declared, benchmarks) {
        const Declaration *declaration = declared->declaration;
        if (filter_benchmark(filter, declaration->benchmark) &&
            declaration_has_backend(declaration, device->backend))
            plan_benchmark(plan, declared, device, memory_fraction, filter);
    }
    return plan;
}

void plan_leave_out(Plan *plan, GHashTable *cells) {
    g_autofree PlanGroup *groups = g_new0(PlanGroup, plan->group_count);
    EACH(PlannedCell, planned, plan->cells) {
        planned->check_only |= g_hash_table_contains(cells, planned->cell);
        if (planned->skip)
            continue;
        PlanGroup *group = &groups[planned->group];
        if (!group->smallest)
            group->smallest = planned;
        group->is_wanted |= !planned->check_only;
    }
    for (guint i = plan->cells->len; i-- > 0;) {
        const PlannedCell *planned = plan->cells->pdata[i];
        bool checks_for_others = !planned->skip && groups[planned->group].smallest == planned &&
                                 groups[planned->group].is_wanted;
        if (planned->check_only && !checks_for_others)
            g_ptr_array_remove_index(plan->cells, i);
    }
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->cells);
    g_free(plan);
}

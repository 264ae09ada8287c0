#include "suite/plan.h"

#include "base/units.h"

#include <math.h>

static void task_free(Task *task) {
    cell_unref(task->cell);
    g_free(task->skip);
    g_free(task);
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
    const Task *a = *(const Task *const *)first, *b = *(const Task *const *)second;
    int order = order_numbers(a->demands->memory, b->demands->memory);
    if (order == 0)
        order = order_numbers(a->demands->work, b->demands->work);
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

static char *memory_objection(const Demands *demands, const Device *device, double fraction) {
    if (demands->memory > fraction * device->memory_bytes) {
        g_autofree char *needed = units_format(demands->memory, UNIT_BYTES);
        g_autofree char *total = units_format(device->memory_bytes, UNIT_BYTES);
        return g_strdup_printf("needs %s, over %g%% of this device's %s", needed, fraction * 100,
                               total);
    }
    if (demands->largest_buffer > device->largest_buffer_bytes) {
        g_autofree char *needed = units_format(demands->largest_buffer, UNIT_BYTES);
        g_autofree char *largest = units_format(device->largest_buffer_bytes, UNIT_BYTES);
        return g_strdup_printf("needs a buffer of %s, over this device's largest of %s", needed,
                               largest);
    }
    return NULL;
}

typedef struct {
    Task *smallest;
    bool is_wanted; /* one of its cells passes the filter and runs */
    guint shard;    /* from 1, once it is dealt */
} Group;

/* Groups go round the shards, and stay whole, since one check serves all of a group's cells. */
static bool is_in_shard(Plan *plan, Group *group, Shard shard) {
    if (group->shard == 0)
        group->shard = plan->dealt++ % MAX(shard.count, 1) + 1;
    return shard.count == 0 || group->shard == shard.number;
}

static void plan_member(Plan *plan, const Member *member, const Device *device, double fraction,
                        const Filter *filter) {
    Benchmark *benchmark = member->declaration->benchmark;
    guint count = benchmark_cell_count(benchmark);
    g_autoptr(GPtrArray) tasks = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++) {
        Task *task = g_new(Task, 1);
        *task = (Task){member, cell_new(benchmark, i), &member->declaration->demands[i]};
        task->check_only = !filter_cell(filter, task->cell, task->demands->smoke);
        g_ptr_array_add(tasks, task);
    }
    g_ptr_array_sort(tasks, cheapest_first);

    g_autofree Group *groups = g_new0(Group, count);
    bool has_sizes = benchmark_has_size_axes(benchmark), is_first = true;
    EACH(Task, task, tasks) {
        Group *group = &groups[combination_of(task->cell)];
        if (task->demands->needs_fp64 && !device->fp64) {
            task->skip = g_strdup("needs fp64, which this device lacks");
            continue;
        }
        /* The smallest runs whatever it needs, so that a device too small for all fails loudly. */
        if (has_sizes ? group->smallest != NULL : !is_first)
            task->skip = memory_objection(task->demands, device, fraction);
        is_first = false;
        if (!group->smallest) {
            group->smallest = task;
            task->group = plan->groups++;
        }
        task->group = group->smallest->group;
        group->is_wanted |= !task->check_only && !task->skip;
    }

    EACH(Task, task, tasks) {
        Group *group = &groups[combination_of(task->cell)];
        if ((!task->check_only || (group->smallest == task && group->is_wanted)) &&
            is_in_shard(plan, group, filter->shard))
            g_ptr_array_add(plan->tasks, task);
        else
            task_free(task);
    }
}

Plan *plan_make(const GPtrArray *members, const Device *device, double memory_fraction,
                const Filter *filter) {
    Plan *plan = g_new0(Plan, 1);
    plan->tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free);
    EACH(const Member, member, members) {
        const Declaration *declaration = member->declaration;
        if (filter_benchmark(filter, declaration->benchmark) &&
            g_strv_contains((const char *const *)declaration->backends, device->backend))
            plan_member(plan, member, device, memory_fraction, filter);
    }
    return plan;
}

void plan_free(Plan *plan) {
    g_ptr_array_unref(plan->tasks);
    g_free(plan);
}

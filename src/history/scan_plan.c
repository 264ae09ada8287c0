#include "history/scan_plan.h"

#include "base/units.h"

#include <string.h>

enum {
    LEAF_MEASURES = 256,
    BAND_POINTS = 500000, /* of 32 bytes, on each core */
    BANDS_A_CORE = 2,
    LONGEST_SKIP = 8 /* reading so many rows in vain costs less than seeking again */
};

bool measures_share_cell(const Measure *a, const Measure *b) {
    return g_str_equal(a->benchmark, b->benchmark) && g_str_equal(a->params, b->params);
}

bool measure_holds_statuses(const Measure *measure) {
    const Metric *metric = &measure->metric;
    return g_str_equal(metric->name, METRIC_TIME) && g_str_equal(metric->unit, UNIT_SECONDS) &&
           metric->role == ROLE_PRIMARY && metric->better == BETTER_LOWER;
}

int measure_order(const Measure *a, const Measure *b) {
    const int orders[] = {strcmp(a->benchmark, b->benchmark),
                          strverscmp(a->params, b->params),
                          measure_holds_statuses(b) - measure_holds_statuses(a),
                          metric_order(&a->metric, &b->metric),
                          strcmp(a->metric.unit, b->metric.unit),
                          (int)a->metric.better - (int)b->metric.better};
    gsize first = 0;
    while (first + 1 < G_N_ELEMENTS(orders) && orders[first] == 0)
        first++;
    return orders[first];
}

static int order_measures(gconstpointer a, gconstpointer b) {
    return measure_order(*(const Measure *const *)a, *(const Measure *const *)b);
}

static int order_leaves(gconstpointer a, gconstpointer b) {
    return (int)(*(const Leaf *const *)a)->least - (int)(*(const Leaf *const *)b)->least;
}

static int order_ids(gconstpointer a, gconstpointer b) {
    return (int)*(const guint *)a - (int)*(const guint *)b;
}

static GPtrArray *cut_leaves(const GPtrArray *sorted) {
    GPtrArray *leaves = g_ptr_array_new();
    Leaf *leaf = NULL;
    for (const Measure **at = (const Measure **)sorted->pdata;
         at && at < (const Measure **)sorted->pdata + sorted->len; at++) {
        if (!leaf || !g_str_equal(at[-1]->benchmark, (*at)->benchmark) ||
            (leaf->count >= LEAF_MEASURES && !measures_share_cell(at[-1], *at))) {
            leaf = g_memdup2(&(Leaf){leaves->len, at, 0, (*at)->id}, sizeof *leaf);
            g_ptr_array_add(leaves, leaf);
        }
        leaf->count++;
        leaf->least = MIN(leaf->least, (*at)->id);
    }
    g_ptr_array_sort(leaves, order_leaves);
    return leaves;
}

static void plan_sweeps(Band *band) {
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(guint));
    EACH(const Leaf, leaf, band->leaves)
        for (guint i = 0; i < leaf->count; i++)
            g_array_append_val(ids, leaf->measures[i]->id);
    g_array_sort(ids, order_ids);
    band->first = g_array_index(ids, guint, 0);
    for (guint i = 0; i < ids->len; i++) {
        guint id = g_array_index(ids, guint, i);
        if (i == 0 || id > band->last + LONGEST_SKIP)
            g_array_append_vals(band->sweeps, &(Sweep){id}, 1);
        band->last = g_array_index(band->sweeps, Sweep, band->sweeps->len - 1).last = id;
    }
}

static void band_free(Band *band) {
    g_ptr_array_unref(band->leaves);
    g_array_unref(band->sweeps);
    g_free(band);
}

Bands bands_plan(const Glossary *glossary, const Filter *filter, guint runs) {
    Bands plan = {g_ptr_array_new_with_free_func((GDestroyNotify)band_free), g_ptr_array_new()};
    for (guint id = 1; id < glossary->measures->len; id++) {
        Measure *measure = glossary->measures->pdata[id];
        if (filter_benchmark(filter, &(Benchmark){measure->benchmark}))
            g_ptr_array_add(plan.measures, measure);
    }
    g_ptr_array_sort(plan.measures, order_measures);

    guint most = MIN(BAND_POINTS / MAX(runs, 1),
                     plan.measures->len / (BANDS_A_CORE * g_get_num_processors())),
          size = 0;
    g_autoptr(GPtrArray) leaves = cut_leaves(plan.measures);
    Band *band = NULL;
    EACH(Leaf, leaf, leaves) {
        if (!band || size >= most) {
            band = g_memdup2(&(Band){g_ptr_array_new_with_free_func(g_free),
                                     g_array_new(FALSE, FALSE, sizeof(Sweep))},
                             sizeof *band);
            g_ptr_array_add(plan.bands, band);
            size = 0;
        }
        g_ptr_array_add(band->leaves, leaf);
        size += leaf->count;
    }
    EACH(Band, each, plan.bands)
        plan_sweeps(each);
    return plan;
}

void bands_clear(Bands *bands) {
    g_ptr_array_unref(bands->bands);
    g_ptr_array_unref(bands->measures);
}

#include "measure/accumulator.h"

#include "stats/summary.h"

struct ResultAccumulator {
    GPtrArray *cells;    /* the array of results of each cell, in the order in which cells came */
    GHashTable *by_cell; /* Cell -> the same arrays */
};

ResultAccumulator *accumulator_new(void) {
    ResultAccumulator *accumulator = g_new(ResultAccumulator, 1);
    accumulator->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    accumulator->by_cell =
        g_hash_table_new_full(cell_hash, cell_equal, (GDestroyNotify)cell_unref, NULL);
    return accumulator;
}

void accumulator_free(ResultAccumulator *accumulator) {
    g_ptr_array_unref(accumulator->cells);
    g_hash_table_unref(accumulator->by_cell);
    g_free(accumulator);
}

static GPtrArray *results_of(ResultAccumulator *accumulator, Cell *cell) {
    GPtrArray *results = g_hash_table_lookup(accumulator->by_cell, cell);
    if (!results) {
        results = result_array_new();
        g_ptr_array_add(accumulator->cells, results);
        g_hash_table_insert(accumulator->by_cell, cell_ref(cell), results);
    }
    return results;
}

const GPtrArray *accumulator_results(ResultAccumulator *accumulator, Cell *cell) {
    return results_of(accumulator, cell);
}

/* Takes `later`. The details of the latest round replace those of the earlier ones. */
static void join(GPtrArray *results, Result *later) {
    if (later->samples->len == 0)
        g_ptr_array_set_size(results, 0);
    EACH(Result, result, results) {
        if (g_str_equal(result->metric.name, later->metric.name)) {
            result_add_round(result, (const double *)later->samples->data, later->samples->len);
            cJSON_Delete(result->details);
            result->details = g_steal_pointer(&later->details);
            result_free(later);
            return;
        }
    }
    g_ptr_array_add(results, later);
}

void accumulator_add(ResultAccumulator *accumulator, GPtrArray *round) {
    while (round->len > 0) {
        Result *result = g_ptr_array_steal_index(round, 0);
        join(results_of(accumulator, result->cell), result);
    }
}

void accumulator_close(ResultAccumulator *accumulator, Run *run) {
    EACH(GPtrArray, results, accumulator->cells) {
        while (results->len > 0) {
            Result *result = g_ptr_array_steal_index(results, 0);
            if (result->samples->len > 0)
                result->summary = stats_summarise((const double *)result->samples->data,
                                                  (const guint32 *)result->round_sizes->data,
                                                  result->round_sizes->len);
            run_add(run, result);
        }
    }
}

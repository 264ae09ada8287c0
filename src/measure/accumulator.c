#include "measure/accumulator.h"

#include "stats/summary.h"

struct Tally {
    GPtrArray *cells;    /* for each, in the order first seen, its results */
    GHashTable *by_cell; /* Cell -> the same arrays */
};

Tally *tally_new(void) {
    Tally *tally = g_new(Tally, 1);
    tally->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    tally->by_cell = g_hash_table_new_full(cell_hash, cell_equal, (GDestroyNotify)cell_unref, NULL);
    return tally;
}

void tally_free(Tally *tally) {
    g_ptr_array_unref(tally->cells);
    g_hash_table_unref(tally->by_cell);
    g_free(tally);
}

static GPtrArray *results_of(Tally *tally, Cell *cell) {
    GPtrArray *results = g_hash_table_lookup(tally->by_cell, cell);
    if (!results) {
        results = result_array_new();
        g_ptr_array_add(tally->cells, results);
        g_hash_table_insert(tally->by_cell, cell_ref(cell), results);
    }
    return results;
}

const GPtrArray *tally_results(Tally *tally, Cell *cell) {
    return results_of(tally, cell);
}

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

void tally_add(Tally *tally, GPtrArray *round) {
    while (round->len > 0) {
        Result *result = g_ptr_array_steal_index(round, 0);
        join(results_of(tally, result->cell), result);
    }
}

void tally_close(Tally *tally, Run *run) {
    EACH(GPtrArray, results, tally->cells) {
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

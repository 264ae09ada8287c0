#include "measure/host_cells.h"

#include "model/peaks.h"
#include "model/result_details.h"
#include "model/sampling.h"

struct HostCells {
    GHashTable *results; /* Cell -> an array of its Results, all of one run */
};

HostCells *host_cells_new(void) {
    HostCells *host_cells = g_new(HostCells, 1);
    host_cells->results =
        g_hash_table_new_full(cell_hash, cell_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    return host_cells;
}

void host_cells_free(HostCells *host_cells) {
    g_hash_table_unref(host_cells->results);
    g_free(host_cells);
}

void host_cells_clear(HostCells *host_cells) {
    g_hash_table_remove_all(host_cells->results);
}

/* Companions and the shares of peaks belong to the CPU's own run; see rates_amount(). */
static bool holds_for_any_device(const Result *result) {
    return result_is_on_host(result) && result->status == STATUS_OK &&
           !metric_is_companion(&result->metric) && rate_of_metric(&result->metric) == RATE_COUNT;
}

void host_cells_add(HostCells *host_cells, const Run *run) {
    EACH(Result, result, run->results) {
        if (!holds_for_any_device(result))
            continue;
        GPtrArray *known = g_hash_table_lookup(host_cells->results, result->cell);
        if (!known) {
            known = g_ptr_array_new();
            g_hash_table_insert(host_cells->results, result->cell, known);
        }
        if (known->len == 0 || ((const Result *)known->pdata[0])->run == run)
            g_ptr_array_add(known, result);
    }
}

/* Returns a result that is like the original, without any samples. */
static Result *copy_description(const Result *original, Cell *cell) {
    Result *copy = result_new(cell, &original->metric);
    copy->qualification = original->qualification;
    copy->smoke = original->smoke;
    cJSON_Delete(copy->details);
    copy->details = cJSON_Duplicate(original->details, true);
    if (g_str_equal(original->metric.name, METRIC_TIME)) {
        g_autofree char *note =
            g_strconcat("measured once, with ", original->run->context.device, NULL);
        result_add_note(copy, note);
        result_set_sampling(copy, SAMPLING_PLAIN);
    }
    return copy;
}

GPtrArray *host_cells_copy_rounds(const HostCells *host_cells, const PlannedCell *planned) {
    const GPtrArray *originals = g_hash_table_lookup(host_cells->results, planned->cell);
    if (!originals)
        return NULL;
    GPtrArray *rounds = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    EACH(const Result, original, originals) {
        const double *samples = (const double *)original->samples->data;
        for (guint i = 0; i < original->round_sizes->len; i++) {
            if (i == rounds->len)
                g_ptr_array_add(rounds, result_array_new());
            guint32 size = g_array_index(original->round_sizes, guint32, i);
            Result *copy = copy_description(original, planned->cell);
            result_add_round(copy, samples, size);
            g_ptr_array_add(rounds->pdata[i], copy);
            samples += size;
        }
    }
    return rounds;
}

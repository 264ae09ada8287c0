#include "stats/comparison_count.h"

#include "model/benchmark.h"
#include "model/profile.h"
#include "model/run_facts.h"

static gboolean is_same_metric_of_cell(gconstpointer a, gconstpointer b) {
    const Result *first = a, *second = b;
    return g_str_equal(first->metric.name, second->metric.name) &&
           cell_equal(first->cell, second->cell);
}

guint paired_comparison_count(const GPtrArray *old_results, const GPtrArray *new_results,
                              guint contexts) {
    g_autoptr(GHashTable) old_values = g_hash_table_new(series_hash, is_same_metric_of_cell);
    EACH(Result, result, old_results)
        if (result->status == STATUS_OK)
            g_hash_table_add(old_values, result);

    guint count = 0;
    EACH(const Result, result, new_results)
        if (result->status == STATUS_OK && result_is_gating(result) &&
            !metric_is_instruction_count(&result->metric) &&
            g_hash_table_contains(old_values, result))
            count++;
    return count * contexts;
}

guint pairing_comparison_count(const Run *one, const Run *other) {
    const Run *new = run_is_side(one, SIDE_NEW) ? one : other, *old = new == one ? other : one;
    Variants variants;
    bool is_across_axis = run_variants(new, &variants) && variants.axis;
    return paired_comparison_count((is_across_axis ? new : old)->results, new->results,
                                   run_paired_contexts(new));
}

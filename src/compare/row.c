#include "compare/row.h"

#include "base/common.h"
#include "base/text.h"
#include "model/profile.h"
#include "model/results.h"
#include "stats/pairs.h"

#include <math.h>

const Result *row_result(const Row *row) {
    return row->new ? row->new : row->old;
}

static bool is_skipped(const Result *result) {
    return result && result->status == STATUS_SKIPPED;
}

bool row_has_changed(const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (judgement->verdict == VERDICT_INCONCLUSIVE)
        return judgement->past_threshold;
    bool is_still_skipped = is_skipped(row->old) && is_skipped(row->new);
    return judgement->verdict != VERDICT_UNCHANGED && !is_still_skipped;
}

double row_worsening(const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (judgement->ratio > 0) {
        double worsening = log(judgement->ratio);
        if (row_result(row)->metric.better != BETTER_LOWER)
            worsening = -worsening;
        /* Between negative values, a ratio above 1 is a decrease. */
        return row->old->summary.value < 0 ? -worsening : worsening;
    }
    if (judgement->verdict == VERDICT_BROKEN || judgement->verdict == VERDICT_REGRESSED)
        return INFINITY;
    return judgement->verdict == VERDICT_IMPROVED ? -INFINITY : 0;
}

bool row_is_ok_on_both_sides(const Row *row) {
    return row->old && row->new && row->old->status == STATUS_OK && row->new->status == STATUS_OK;
}

bool row_is_unsettled(const Row *row) {
    return row->judgement.verdict == VERDICT_INCONCLUSIVE && result_is_gating(row->new);
}

bool row_can_be_profiled(const Row *row) {
    return row_is_ok_on_both_sides(row) &&
           (result_is_timing(row->new) || metric_is_instruction_count(&row->new->metric));
}

bool rows_are_of_same_runs(const Row *a, const Row *b) {
    return a->old->run == b->old->run && a->new->run == b->new->run;
}

bool row_is_paired(const Row *row) {
    return row->new &&results_are_paired(row->old, row->new);
}

void row_add_note(Row *row, const char *note) {
    text_replace(&row->note, g_strjoin("; ", note, row->note, NULL));
}

static void row_free(Row *row) {
    if (row)
        g_free(row->note);
    g_free(row);
}

GPtrArray *row_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
}

void rows_add(GPtrArray *rows, const Result *old, const Result *new) {
    Row *row = g_new(Row, 1);
    *row = (Row){.old = old, .new = new, .values = {old, new}, .shift_deviation = NAN};
    g_ptr_array_add(rows, row);
}

/* Returns a set with the first result of each cell, which stands for the cell's status. */
static GHashTable *index_cells(const GPtrArray *results) {
    GHashTable *cells = g_hash_table_new(result_cell_hash, result_cell_equal);
    for (guint i = results->len; i-- > 0;)
        g_hash_table_add(cells, results->pdata[i]);
    return cells;
}

static bool is_ok_or_absent(const Result *result) {
    return !result || result->status == STATUS_OK;
}

GPtrArray *rows_match(const GPtrArray *old, const GPtrArray *new) {
    GPtrArray *rows = row_array_new();
    g_autoptr(GHashTable) old_cells = index_cells(old), new_cells = index_cells(new);
    g_autoptr(GHashTable) unmatched = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, old)
        g_hash_table_add(unmatched, result);

    EACH(const Result, result, new) {
        const Result *old_cell = g_hash_table_lookup(old_cells, result);
        if (is_ok_or_absent(result) && is_ok_or_absent(old_cell))
            rows_add(rows, g_hash_table_lookup(unmatched, result), result);
        else if (result == g_hash_table_lookup(new_cells, result))
            rows_add(rows, old_cell, result);
        g_hash_table_remove(unmatched, result);
    }

    /* What only the old side has is a metric without a match, or a whole cell that was not ok. */
    EACH(const Result, result, old) {
        const Result *new_cell = g_hash_table_lookup(new_cells, result);
        if (result->status == STATUS_OK) {
            if (is_ok_or_absent(new_cell) && g_hash_table_contains(unmatched, result))
                rows_add(rows, result, NULL);
        } else if (!new_cell && result == g_hash_table_lookup(old_cells, result)) {
            rows_add(rows, result, NULL);
        }
    }
    return rows;
}

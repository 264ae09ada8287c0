#include "work/row.h"

#include "base/results.h"
#include "base/text.h"

#include <math.h>

const Result *row_subject(const Row *row) {
    return row->new ? row->new : row->old;
}

static bool is_skipped(const Result *result) {
    return result && result->status == STATUS_SKIPPED;
}

bool row_has_changed(const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (judgement->verdict == VERDICT_INCONCLUSIVE)
        return judgement->past_threshold;
    return judgement->verdict != VERDICT_UNCHANGED &&
           !(is_skipped(row->old) && is_skipped(row->new));
}

double row_worsening(const Row *row) {
    const Judgement *judgement = &row->judgement;
    if (judgement->ratio > 0) {
        bool more_is_worse = row_subject(row)->metric.better == BETTER_LOWER;
        bool is_negative = row->old->summary.value < 0;
        return (more_is_worse != is_negative ? 1 : -1) * log(judgement->ratio);
    }
    if (judgement->verdict == VERDICT_BROKEN || judgement->verdict == VERDICT_REGRESSED)
        return INFINITY;
    return judgement->verdict == VERDICT_IMPROVED ? -INFINITY : 0;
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
    *row = (Row){old, new};
    g_ptr_array_add(rows, row);
}

/* The first result of each cell, which tells its status. */
static GHashTable *index_cells(const GPtrArray *results) {
    GHashTable *cells = g_hash_table_new(result_cell_hash, result_cell_equal);
    for (guint i = results->len; i-- > 0;)
        g_hash_table_add(cells, results->pdata[i]);
    return cells;
}

static bool is_ok(const Result *result) {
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
        if (is_ok(result) && is_ok(old_cell))
            rows_add(rows, g_hash_table_lookup(unmatched, result), result);
        else if (result == g_hash_table_lookup(new_cells, result))
            rows_add(rows, old_cell, result);
        g_hash_table_remove(unmatched, result);
    }
    EACH(const Result, result, old) {
        const Result *new_cell = g_hash_table_lookup(new_cells, result);
        if (is_ok(result) ? is_ok(new_cell) && g_hash_table_contains(unmatched, result)
                          : !new_cell && result == g_hash_table_lookup(old_cells, result))
            rows_add(rows, result, NULL);
    }
    return rows;
}

static bool decide(Row *row, Verdict verdict, char *note) {
    row->judgement = judgement_of(verdict);
    row->note = note;
    return true;
}

static char *tell_status(const char *prefix, const Result *result) {
    if (is_ok(result))
        return NULL;
    return g_strconcat(prefix, STATUS_NAMES[result->status], ": ", result->reason, NULL);
}

/* False when it takes the values to tell. */
static bool decide_by_status(Row *row) {
    const Result *old = row->old, *new = row->new;
    if (!new)
        return decide(row, VERDICT_REMOVED, g_strdup("not run"));
    if (is_skipped(new))
        return decide(row, VERDICT_SKIPPED, g_strdup(new->reason));
    if (!old)
        return decide(row, VERDICT_ADDED, tell_status("", new));
    if (!is_ok(new) && status_is_failure(old->status))
        return decide(row, VERDICT_INCOMPARABLE, tell_status("still ", new));
    if (!is_ok(new))
        return decide(row, is_ok(old) ? VERDICT_BROKEN : VERDICT_ADDED, tell_status("", new));
    if (!is_ok(old))
        return decide(row, is_skipped(old) ? VERDICT_ADDED : VERDICT_FIXED,
                      tell_status("was ", old));
    return false;
}

static char *tell_change(const char *what, const char *old, const char *new) {
    return g_strdup_printf("the %s changed from \"%s\" to \"%s\"", what, old ? old : "",
                           new ? new : "");
}

static bool decide_if_incomparable(Row *row) {
    const Metric *old = &row->old->metric, *new = &row->new->metric;
    const char *old_version = row->old->cell->benchmark->version;
    const char *new_version = row->new->cell->benchmark->version;
    if (g_strcmp0(old_version, new_version) != 0)
        return decide(row, VERDICT_INCOMPARABLE, tell_change("version", old_version, new_version));
    if (!g_str_equal(old->unit, new->unit))
        return decide(row, VERDICT_INCOMPARABLE, tell_change("unit", old->unit, new->unit));
    return old->better !=
           new->better &&decide(row, VERDICT_INCOMPARABLE,
                                tell_change("better direction", BETTER_NAMES[old->better],
                                            BETTER_NAMES[new->better]));
}

static char *explain(const Judgement *judgement) {
    if (judgement->single_values)
        return g_strdup("single values, judged by the threshold alone");
    if (judgement->verdict != VERDICT_INCONCLUSIVE)
        return NULL;
    return judgement->rounds_needed
               ? g_strdup_printf("--rounds %u may settle it", judgement->rounds_needed)
               : g_strdup("too noisy, or too near the threshold");
}

static bool is_gating(const Row *row) {
    return row->new->metric.role == ROLE_PRIMARY && !row->new->smoke;
}

static void note_throttling(Row *row, const Result *result, const char *side) {
    g_autofree char *throttling = result_throttling(result);
    if (throttling)
        text_replace(&row->note, g_strconcat(side, " side was ", throttling,
                                             row->note ? "; " : NULL, row->note, NULL));
}

void rows_judge(GPtrArray *rows, const Config *config) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    guint primary = 0, gating = 0;
    EACH(Row, row, rows) {
        row->threshold_pct = config_threshold_pct(config, row_subject(row)->cell->benchmark->name);
        if (decide_by_status(row) || decide_if_incomparable(row))
            continue;
        g_ptr_array_add(open, row);
        primary += row->new->metric.role == ROLE_PRIMARY;
        gating += is_gating(row);
    }
    EACH(Row, row, open) {
        const Rule rule = {row->threshold_pct / 100, is_gating(row) ? gating : primary,
                           row->new->metric.better};
        row->judgement = verdict_judge(&row->old->summary, &row->new->summary, &rule);
        row->note = explain(&row->judgement);
        note_throttling(row, row->new, "the second");
        note_throttling(row, row->old, "the first");
    }
}

#include "compare/judge.h"

#include "model/result_details.h"
#include "model/run_facts.h"
#include "stats/comparison_count.h"

#include <math.h>

static bool is_ok(const Result *result) {
    return result->status == STATUS_OK;
}

static bool is_skipped(const Result *result) {
    return result->status == STATUS_SKIPPED;
}

static bool decide(Row *row, Verdict verdict, char *note) {
    row->judgement = judgement_of(verdict);
    row->note = note;
    return true;
}

static char *describe_status(const char *prefix, const Result *result) {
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
        return decide(row, result_is_unlisted(new) ? VERDICT_BROKEN : VERDICT_ADDED,
                      describe_status("", new));
    if (!is_ok(new) && status_is_failure(old->status))
        return decide(row, VERDICT_INCOMPARABLE, describe_status("still ", new));
    if (!is_ok(new))
        return decide(row, is_ok(old) ? VERDICT_BROKEN : VERDICT_ADDED, describe_status("", new));
    if (!is_ok(old))
        return decide(row, is_skipped(old) ? VERDICT_ADDED : VERDICT_FIXED,
                      describe_status("was ", old));
    return false;
}

static char *describe_change(const char *what, const char *old, const char *new) {
    return g_strdup_printf("the %s changed from \"%s\" to \"%s\"", what, old ? old : "",
                           new ? new : "");
}

static bool decide_if_incomparable(Row *row) {
    const Metric *old = &row->old->metric, *new = &row->new->metric;
    const char *old_version = row->old->cell->benchmark->version;
    const char *new_version = row->new->cell->benchmark->version;
    if (g_strcmp0(old_version, new_version) != 0)
        return decide(row, VERDICT_INCOMPARABLE,
                      describe_change("version", old_version, new_version));
    if (!g_str_equal(old->unit, new->unit))
        return decide(row, VERDICT_INCOMPARABLE, describe_change("unit", old->unit, new->unit));
    if (old->better == new->better)
        return false;
    return decide(
        row, VERDICT_INCOMPARABLE,
        describe_change("better direction", BETTER_NAMES[old->better], BETTER_NAMES[new->better]));
}

static void note_throttling(Row *row, const Result *result, const char *side) {
    g_autofree char *throttling = result_throttling(result);
    g_autofree char *note = g_strconcat(side, " side was ", throttling, NULL);
    if (throttling)
        row_add_note(row, note);
}

static const char *explain_inconclusive(const Row *row) {
    bool runs_vary = run_variance_expected(&row->run_variances[0], INFINITY) +
                         run_variance_expected(&row->run_variances[1], INFINITY) >
                     0;
    if (!runs_vary)
        return "too noisy, or too near the threshold";
    if (run_same_revision(row->old->run, row->new->run))
        return "whole runs vary too much";
    return "whole runs vary too much; `bstore continuous` may settle it";
}

static void judge_unpaired(Row *row, const VerdictRule *rule) {
    row->judgement = verdict_judge(&row->old->summary, &row->new->summary, rule);
    const Judgement *judgement = &row->judgement;
    if (judgement->single_values)
        row->note = g_strdup("single values, judged by the threshold alone");
    else if (judgement->rounds_needed > 0)
        row->note = g_strdup_printf("--rounds %u may settle it", judgement->rounds_needed);
    else if (judgement->verdict == VERDICT_INCONCLUSIVE)
        row->note = g_strdup(explain_inconclusive(row));
}

static void judge_paired(Row *row, const VerdictRule *rule) {
    const Pairs pairs = pairs_of_results(row->old, row->new);
    row->pairs = pairs.count;
    row->judgement = verdict_judge_pairs(&pairs, rule);
    row->note = g_strdup(result_pairing_note(row->new));
    if (row->judgement.is_of_sums)
        row_add_note(row, "most samples are unchanged, and this is the ratio of their sums");
    if (row->judgement.verdict == VERDICT_INCONCLUSIVE && result_is_gating(row->new))
        row_add_note(row, "a larger --budget or --pairs may settle it");
}

/* A paired row is judged among the comparisons of its own pairing, whatever else is being compared
 * now. `known` remembers the count for each new-side run. */
static guint count_for_pairing(GHashTable *known, const Row *row) {
    const Run *old = row->old->run, *new = row->new->run;
    if (!g_hash_table_contains(known, new)) {
        guint count = paired_comparison_count(old->results, new->results, run_paired_contexts(new));
        g_hash_table_insert(known, (void *)new, GUINT_TO_POINTER(count));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(known, new));
}

void judge_rows(GPtrArray *rows, const Config *config) {
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    guint primary = 0, gating = 0;
    EACH(Row, row, rows) {
        row->threshold_pct = config_threshold_pct(config, row_result(row)->cell->benchmark->name);
        if (decide_by_status(row) || decide_if_incomparable(row))
            continue;
        g_ptr_array_add(open, row);
        primary += row->new->metric.role == ROLE_PRIMARY;
        gating += result_is_gating(row->new);
    }
    g_autoptr(GHashTable) comparison_counts = g_hash_table_new(NULL, NULL);
    EACH(Row, row, open) {
        VerdictRule rule = {.threshold = row->threshold_pct / 100,
                            .comparison_count = result_is_gating(row->new) ? gating : primary,
                            .better = row->new->metric.better,
                            .run_variances = {row->run_variances[0], row->run_variances[1]}};
        if (row_is_paired(row)) {
            rule.comparison_count = count_for_pairing(comparison_counts, row);
            judge_paired(row, &rule);
        } else {
            judge_unpaired(row, &rule);
        }
        if (row->judgement.verdict == VERDICT_IMPROVED && result_is_gating(row->new) &&
            row->new->qualification == QUALIFICATION_INHERITED)
            row_add_note(row, "only a smaller size was checked; see --check-all");
        note_throttling(row, row->new, "the second");
        note_throttling(row, row->old, "the first");
    }
}

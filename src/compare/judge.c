#include "compare/judge.h"

#include "base/common.h"
#include "compare/like_with_like.h"
#include "model/implausible.h"
#include "model/record.h"
#include "model/result_details.h"
#include "model/run_facts.h"
#include "stats/comparison_count.h"
#include "stats/pairs.h"
#include "stats/run_variance.h"
#include "stats/verdict.h"

#include <math.h>

static bool is_ok(const Result *result) {
    return result->status == STATUS_OK;
}

static bool is_skipped(const Result *result) {
    return result->status == STATUS_SKIPPED;
}

/* Gives the row a verdict that has no ratio. Takes the note, which may be NULL. */
static void set_verdict(Row *row, Verdict verdict, char *note) {
    row->judgement = judgement_of(verdict);
    row->note = note;
}

/* Returns a note such as "was failed: exit status 1", or NULL for a result that is ok. */
static char *describe_status(const char *prefix, const Result *result) {
    if (is_ok(result))
        return NULL;
    return g_strconcat(prefix, STATUS_NAMES[result->status], ": ", result->reason, NULL);
}

/* Judges a row in which at least one side is missing or not ok. */
static void judge_by_status(Row *row) {
    const Result *old = row->old, *new = row->new;
    if (!new) {
        set_verdict(row, VERDICT_REMOVED, g_strdup("not run"));
    } else if (is_skipped(new)) {
        set_verdict(row, VERDICT_SKIPPED, g_strdup(new->reason));
    } else if (!old) {
        /* A program that cannot list its benchmarks is broken, although its result looks new. */
        Verdict verdict = result_is_unlisted(new) ? VERDICT_BROKEN : VERDICT_ADDED;
        set_verdict(row, verdict, describe_status("", new));
    } else if (is_ok(new)) {
        Verdict verdict = is_skipped(old) ? VERDICT_ADDED : VERDICT_FIXED;
        set_verdict(row, verdict, describe_status("was ", old));
    } else if (status_is_failure(old->status)) {
        set_verdict(row, VERDICT_INCOMPARABLE, describe_status("still ", new));
    } else {
        Verdict verdict = is_ok(old) ? VERDICT_BROKEN : VERDICT_ADDED;
        set_verdict(row, verdict, describe_status("", new));
    }
}

static char *describe_change(const char *what, const char *old, const char *new) {
    return g_strdup_printf("the %s changed from \"%s\" to \"%s\"", what, old ? old : "",
                           new ? new : "");
}

/* Returns a note on why the two values do not measure the same thing, or NULL when they do. */
static char *explain_incomparable(const Row *row) {
    const Metric *old = &row->old->metric, *new = &row->new->metric;
    const char *old_version = row->old->cell->benchmark->version;
    const char *new_version = row->new->cell->benchmark->version;
    if (g_strcmp0(old_version, new_version) != 0)
        return describe_change("version", old_version, new_version);
    if (!g_str_equal(old->unit, new->unit))
        return describe_change("unit", old->unit, new->unit);
    if (old->better != new->better)
        return describe_change("better direction", BETTER_NAMES[old->better],
                               BETTER_NAMES[new->better]);
    return NULL;
}

static void note_throttling(Row *row, const Result *result, const char *side) {
    g_autofree char *throttling = result_throttling(result);
    if (!throttling)
        return;
    g_autofree char *note = g_strconcat(side, " side was ", throttling, NULL);
    row_add_note(row, note);
}

static const char *explain_inconclusive(const Row *row) {
    /* What remains with infinitely many rounds is the noise that more rounds cannot remove. */
    const RunVariance *run_variances = row->recorded.run_variances;
    double between_runs = run_variance_expected(&run_variances[SIDE_OLD], INFINITY) +
                          run_variance_expected(&run_variances[SIDE_NEW], INFINITY);
    return between_runs > 0 ? "whole runs vary too much" : "too noisy, or too near the threshold";
}

static void note_unpaired(Row *row) {
    const char *note = row_sampling_note(row);
    if (!note && row->judgement.single_values)
        note = "single values, judged by the threshold alone";
    if (!note && row->judgement.verdict == VERDICT_INCONCLUSIVE)
        note = explain_inconclusive(row);
    row->note = g_strdup(note);
}

static void judge_paired(Row *row, const VerdictRule *rule) {
    const Pairs pairs = pairs_of_results(row->old, row->new);
    row->pairs = pairs.count;
    row->judgement = verdict_judge_pairs(&pairs, rule);
    row->note = g_strdup(result_pairing_note(row->new));
    if (row->judgement.is_of_sums)
        row_add_note(row, "most samples are unchanged, and this is the ratio of their sums");
    if (row_is_unsettled(row))
        row_add_note(row, "a larger --budget or --pairs may settle it");
}

/* How many of the rows with comparable values are of each kind. */
typedef struct {
    guint primary; /* their metric is primary */
    guint gating;  /* their metric is primary, and their cell is not a smoke cell */
} ComparableCounts;

static ComparableCounts count_comparable(const GPtrArray *comparable) {
    ComparableCounts counts = {0};
    EACH(const Row, row, comparable) {
        if (row->new->metric.role == ROLE_PRIMARY)
            counts.primary++;
        if (result_is_gating(row->new))
            counts.gating++;
    }
    return counts;
}

/* Returns how many comparisons share the error rate with an unpaired row.
 *
 * The more rows are judged, the likelier it is that one of them looks changed by chance. For a row
 * that can fail a gate, the count is that of such rows, so that smoke cells and extra metrics do
 * not make the gate less sensitive. For any other row, it is the number of rows with a primary
 * metric, smoke cells included. */
static guint comparison_count_for_unpaired(const ComparableCounts *counts, const Row *row) {
    return result_is_gating(row->new) ? counts->gating : counts->primary;
}

/* Returns how many comparisons share the error rate with a paired row. They are those of its own
 * pairing, whatever else is being compared now, because that is the number by which the measurement
 * decided when to stop. `known` caches the count for each new-side run. */
static guint comparison_count_for_paired(GHashTable *known, const Row *row) {
    const Run *old = row->old->run, *new = row->new->run;
    if (!g_hash_table_contains(known, new)) {
        guint count = pairing_comparison_count(old, new);
        g_hash_table_insert(known, (void *)new, GUINT_TO_POINTER(count));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(known, new));
}

/* Notes the circumstances that should make a reader doubt the verdict. */
static void note_caveats(Row *row) {
    /* Code that got faster may have stopped being correct at a size that was not checked. */
    if (row->judgement.verdict == VERDICT_IMPROVED && result_is_gating(row->new) &&
        row->new->qualification == QUALIFICATION_INHERITED)
        row_add_note(row, "only a smaller size was checked; see --check-all");
    note_throttling(row, row->new, "the second");
    note_throttling(row, row->old, "the first");
}

/* Judges the rows whose values can be compared. The unpaired ones that can fail a gate share a
 * false discovery rate. Those of smoke cells share another, and a row whose metric is not primary
 * gets the stricter Bonferroni correction. */
static void judge_by_values(GPtrArray *comparable) {
    const ComparableCounts counts = count_comparable(comparable);
    g_autoptr(GHashTable) paired_counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) together = g_array_new(FALSE, FALSE, sizeof(RecordedTest));
    g_autoptr(GArray) of_smoke_cells = g_array_new(FALSE, FALSE, sizeof(RecordedTest));
    guint paired_changes = 0;
    EACH(Row, row, comparable) {
        VerdictRule rule = {.threshold = row->threshold_pct / 100,
                            .comparison_count = comparison_count_for_unpaired(&counts, row),
                            .better = row->new->metric.better};
        if (row_is_paired(row)) {
            rule.comparison_count = comparison_count_for_paired(paired_counts, row);
            judge_paired(row, &rule);
            paired_changes +=
                result_is_gating(row->new) && verdict_is_change(row->judgement.verdict);
        } else if (row->new->metric.role == ROLE_PRIMARY) {
            const RecordedTest test = {
                .pair = &row->recorded, .rule = rule, .judgement = &row->judgement};
            g_array_append_val(row->new->smoke ? of_smoke_cells : together, test);
        } else {
            row->judgement = recorded_judge(&row->recorded, &rule, 1);
        }
    }
    recorded_judge_together((const RecordedTest *)together->data, together->len, paired_changes);
    recorded_judge_together((const RecordedTest *)of_smoke_cells->data, of_smoke_cells->len, 0);

    EACH(Row, row, comparable) {
        if (!row_is_paired(row))
            note_unpaired(row);
        note_caveats(row);
    }
}

static void note_implausible(Row *row, const Result *result, const char *side) {
    if (!result_is_implausible(result))
        return;
    g_autofree char *note = g_strconcat(side, " side is ", result->reason, NULL);
    row_add_note(row, note);
}

/* Work that was not done is no improvement, and mends nothing. A regression stands, since the old
 * side may have been right after all. */
static void heed_plausibility(Row *row) {
    Verdict verdict = row->judgement.verdict;
    if (result_is_implausible(row->new) &&
        (verdict == VERDICT_IMPROVED || verdict == VERDICT_FIXED))
        row->judgement.verdict = VERDICT_INCOMPARABLE;
    note_implausible(row, row->new, "the second");
    note_implausible(row, row->old, "the first");
}

void judge_rows(GPtrArray *rows, const Config *config) {
    g_autoptr(GPtrArray) comparable = g_ptr_array_new();
    EACH(Row, row, rows) {
        const Result *result = row_result(row);
        row->threshold_pct =
            config_threshold_pct(config, result->cell->benchmark->name, &result->metric);
        if (!row_is_ok_on_both_sides(row)) {
            judge_by_status(row);
            continue;
        }
        char *reason = explain_incomparable(row);
        if (reason)
            set_verdict(row, VERDICT_INCOMPARABLE, reason);
        else
            g_ptr_array_add(comparable, row);
    }
    judge_by_values(comparable);
    EACH(Row, row, rows)
        heed_plausibility(row);
}

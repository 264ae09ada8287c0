#include "compare/gate.h"

#include "base/common.h"
#include "base/exit_status.h"
#include "compare/baseline.h"
#include "compare/warnings.h"
#include "model/record.h"
#include "model/results.h"
#include "project/filter.h"
#include "project/revision_results.h"
#include "stats/verdict.h"

const char *const OUTCOME_NAMES[] = {
    "broken", "regressed", "lost_coverage", "inconclusive", "passed", "passed_over", NULL};
const char *const RULING_NAMES[] = {"passed", "failed", "skipped", "empty", NULL};

GateOutcome gate_outcome_of(const Row *row) {
    if (row->judgement.verdict == VERDICT_BROKEN)
        return OUTCOME_BROKEN;
    bool was_gating = row->old && row->old->status == STATUS_OK && result_is_gating(row->old);
    bool is_gating = !row->new || result_is_gating(row->new);
    if (!was_gating || !is_gating)
        return OUTCOME_PASSED_OVER;
    switch (row->judgement.verdict) {
    case VERDICT_REGRESSED:
        return OUTCOME_REGRESSED;
    case VERDICT_SKIPPED:
    case VERDICT_REMOVED:
        return OUTCOME_LOST_COVERAGE;
    case VERDICT_UNCHANGED:
    case VERDICT_IMPROVED:
        return OUTCOME_PASSED;
    default:
        return OUTCOME_INCONCLUSIVE;
    }
}

static const char *explain_passing_over(const Row *row) {
    if (row->old->status != STATUS_OK)
        return "passed over: not ok before";
    if (row->old->smoke || row_result(row)->smoke)
        return "passed over: smoke cell";
    return "passed over: diagnostic";
}

/* Adds a note where the row's verdict does not make its outcome plain. */
static void note_outcome(Row *row, GateOutcome outcome) {
    if (outcome == OUTCOME_LOST_COVERAGE)
        row_add_note(row, "lost coverage");
    else if (outcome == OUTCOME_PASSED_OVER && row->old)
        row_add_note(row, explain_passing_over(row));
}

static void gate_cell_free(GateCell *cell) {
    g_ptr_array_unref(cell->rows);
    g_free(cell);
}

static void group_rows_by_cell(Gate *gate) {
    g_autoptr(GHashTable) known = g_hash_table_new(result_cell_hash, result_cell_equal);
    EACH(Row, row, gate->comparison->rows) {
        GateCell *cell = g_hash_table_lookup(known, row_result(row));
        if (!cell) {
            cell = g_new(GateCell, 1);
            *cell = (GateCell){.outcome = OUTCOME_PASSED_OVER, .rows = g_ptr_array_new()};
            g_ptr_array_add(gate->cells, cell);
            g_hash_table_insert(known, (void *)row_result(row), cell);
        }
        GateOutcome outcome = gate_outcome_of(row);
        note_outcome(row, outcome);
        cell->outcome = MIN(cell->outcome, outcome);
        g_ptr_array_add(cell->rows, row);
    }
    EACH(const GateCell, cell, gate->cells)
        gate->counts[cell->outcome]++;
}

/* Whether any row had a chance to fail the gate. A pass without such a row would mean nothing. */
static bool has_compared(const Comparison *comparison) {
    EACH(const Row, row, comparison->rows) {
        GateOutcome outcome = gate_outcome_of(row);
        if (outcome != OUTCOME_PASSED_OVER && outcome != OUTCOME_LOST_COVERAGE &&
            row->judgement.verdict != VERDICT_INCOMPARABLE)
            return true;
    }
    return false;
}

bool gate_fails_on(const Gate *gate, GateOutcome outcome) {
    GateOutcome mildest_failure = gate->policy.strict ? OUTCOME_INCONCLUSIVE : OUTCOME_REGRESSED;
    return outcome <= mildest_failure;
}

guint gate_count_unjudged(const Gate *gate) {
    return gate->counts[OUTCOME_LOST_COVERAGE] + gate->counts[OUTCOME_INCONCLUSIVE];
}

static Ruling decide_ruling(const Gate *gate) {
    if (!has_compared(gate->comparison))
        return RULING_EMPTY;
    EACH(const GateCell, cell, gate->cells)
        if (gate_fails_on(gate, cell->outcome))
            return RULING_FAILED;
    return RULING_PASSED;
}

/* Whether an error about the old side means that there is nothing to compare with yet. Any other
 * error is a mistake or a fault, which no option may turn into a pass. */
static bool means_no_baseline(const GError *cause) {
    return error_has_code(cause, ERROR_UNKNOWN_REVISION) ||
           error_has_code(cause, ERROR_NO_RESULTS) ||
           error_has_code(cause, ERROR_NO_COMMON_CELLS) ||
           error_has_code(cause, ERROR_NO_BASELINE_ENTRY);
}

Gate *gate_new(Comparison *comparison, GError *cause, const GatePolicy *policy, GError **error) {
    g_autoptr(GError) owned_cause = cause;
    bool is_forgiven = cause && policy->skip_if_no_baseline && means_no_baseline(cause);
    if (!comparison && !is_forgiven) {
        error_propagate(error, &owned_cause);
        return NULL;
    }

    Gate *gate = g_new(Gate, 1);
    *gate = (Gate){.policy = *policy,
                   .comparison = comparison,
                   .cells = g_ptr_array_new_with_free_func((GDestroyNotify)gate_cell_free)};
    if (!comparison) {
        gate->ruling = RULING_SKIPPED;
        gate->reason = g_strdup(owned_cause->message);
        return gate;
    }
    group_rows_by_cell(gate);
    gate->ruling = decide_ruling(gate);
    if (gate->ruling == RULING_EMPTY)
        gate->reason = g_strdup("no cell that may gate has comparable values on both sides. The "
                                "notes say why for each");
    return gate;
}

/* Drops the old results of machines that did not measure the new revision. A store may be shared
 * by many machines, and the cells of the others must not count as coverage that this job lost. */
static void keep_machines_of(const RevisionResults *new, RevisionResults *old) {
    g_autoptr(GHashTable) machines = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, new->runs)
        g_hash_table_add(machines, run->context.machine);
    guint kept = 0;
    EACH(Result, result, old->results)
        if (g_hash_table_contains(machines, result->run->context.machine))
            old->results->pdata[kept++] = result;
    /* With no machine in common, all results stay, so that the error can describe them. */
    if (kept > 0)
        g_ptr_array_set_size(old->results, (int)kept);
}

/* Loads the revision under test. No policy forgives that it is missing, in whole or in part. */
static RevisionResults *load_new_side(Project *project, const char *name, const Filter *filter,
                                      GError **error) {
    g_autoptr(RevisionResults) revision = revision_results_load(project, name, error);
    if (!revision || !revision_results_require_results(revision, error))
        return NULL;
    /* A build that failed is recorded without a device. */
    const Filter any_device = {.machine = filter->machine, .environments = filter->environments};
    EACH(const Run, run, revision->failures) {
        if (filter_context(&any_device, &run->context)) {
            error_set(error, "%s did not build on %s, environment %s. See why with: bstore show %s",
                      revision->name, run->context.machine, run->context.environment,
                      revision->name);
            return NULL;
        }
    }
    return g_steal_pointer(&revision);
}

Gate *gate_recorded(Project *project, const char *old, const char *new, const ComparisonView *view,
                    const GatePolicy *policy, GError **error) {
    g_autoptr(RevisionResults) after = load_new_side(project, new, view->filter, error);
    if (!after)
        return NULL;
    GError *cause = NULL;
    Comparison *comparison = NULL;
    RevisionResults *before = revision_results_load(project, old, &cause);
    if (before) {
        revision_results_prefer_pairings(before, after);
        keep_machines_of(after, before);
        comparison = compare_results(project, before, g_steal_pointer(&after), view, &cause);
    }
    if (comparison)
        warn_of_same_code(comparison->warnings, comparison->old, comparison->new, NULL);
    return gate_new(comparison, cause, policy, error);
}

static MismatchPolicy mismatch_policy_of(const GatePolicy *policy) {
    if (policy->allow_mismatch)
        return MISMATCH_ALLOW;
    return policy->skip_if_no_baseline ? MISMATCH_SKIP : MISMATCH_REFUSE;
}

/* Takes `new`, and compares it with the baseline at `path`. */
static Comparison *compare_with_baseline(Project *project, const char *path, RevisionResults *new,
                                         const ComparisonView *view, MismatchPolicy mismatch,
                                         GError **error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    RevisionResults *old = baseline_load(path, new, view->filter, mismatch, warnings, error);
    if (!old) {
        revision_results_free(new);
        return NULL;
    }
    Comparison *comparison = compare_results(project, old, new, view, error);
    if (!comparison)
        return NULL;
    EACH(const char, warning, warnings)
        comparison_warn(comparison, g_strdup(warning));
    if (comparison->new->is_behind_tree)
        comparison_warn(comparison, g_strdup("the working tree has changes that these results "
                                             "lack; measure them with: bstore run"));
    return comparison;
}

Gate *gate_baseline(Project *project, const char *path, const char *new, const ComparisonView *view,
                    const GatePolicy *policy, GError **error) {
    g_autoptr(RevisionResults) after = load_new_side(project, new, view->filter, error);
    if (!after)
        return NULL;
    GError *cause = NULL;
    Comparison *comparison = compare_with_baseline(project, path, g_steal_pointer(&after), view,
                                                   mismatch_policy_of(policy), &cause);
    return gate_new(comparison, cause, policy, error);
}

void gate_free(Gate *gate) {
    g_ptr_array_unref(gate->cells);
    g_clear_pointer(&gate->comparison, comparison_free);
    g_free(gate->reason);
    g_free(gate);
}

int gate_exit_status(const Gate *gate, GError **error) {
    if (gate->ruling == RULING_EMPTY) {
        error_set(error, "%s", gate->reason);
        return EXIT_CANNOT;
    }
    if (gate->ruling != RULING_FAILED || gate->policy.advisory)
        return EXIT_SUCCESS;
    return gate->counts[OUTCOME_BROKEN] > 0 ? EXIT_BROKEN : EXIT_REGRESSED;
}

#include "compare/gate.h"

#include "compare/baseline.h"
#include "model/results.h"

const char *const OUTCOME_NAMES[] = {
    "broken", "regressed", "lost_coverage", "inconclusive", "passed", "passed_over", NULL};
const char *const RULING_NAMES[] = {"passed", "failed", "skipped", "empty", NULL};

GateOutcome gate_outcome_of(const Row *row) {
    if (row->judgement.verdict == VERDICT_BROKEN)
        return OUTCOME_BROKEN;
    if (!row->old || row->old->status != STATUS_OK || !result_is_gating(row->old) ||
        (row->new && !result_is_gating(row->new)))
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

static void note_outcome(Row *row, GateOutcome outcome) {
    if (outcome == OUTCOME_LOST_COVERAGE)
        row_add_note(row, "lost coverage");
    else if (outcome != OUTCOME_PASSED_OVER || !row->old)
        return;
    else if (row->old->status != STATUS_OK)
        row_add_note(row, "passed over: not ok before");
    else
        row_add_note(row, row->old->smoke || row_result(row)->smoke ? "passed over: smoke cell"
                                                                    : "passed over: diagnostic");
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
    return outcome <= (gate->policy.strict ? OUTCOME_INCONCLUSIVE : OUTCOME_REGRESSED);
}

guint gate_count_unjudged(const Gate *gate) {
    return gate->counts[OUTCOME_LOST_COVERAGE] + gate->counts[OUTCOME_INCONCLUSIVE];
}

static void decide_ruling(Gate *gate) {
    group_rows_by_cell(gate);
    for (GateOutcome outcome = 0; gate_fails_on(gate, outcome); outcome++)
        if (gate->counts[outcome] > 0)
            gate->ruling = RULING_FAILED;
    if (!has_compared(gate->comparison)) {
        gate->ruling = RULING_EMPTY;
        gate->reason = g_strdup("no cell that may gate has comparable values on both sides. The "
                                "notes say why for each");
    }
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
    if (!comparison && !(policy->skip_if_no_baseline && means_no_baseline(cause))) {
        g_propagate_error(error, cause);
        return NULL;
    }
    Gate *gate = g_new(Gate, 1);
    *gate = (Gate){.policy = *policy,
                   .ruling = comparison ? RULING_PASSED : RULING_SKIPPED,
                   .comparison = comparison,
                   .reason = comparison ? NULL : g_strdup(cause->message),
                   .cells = g_ptr_array_new_with_free_func((GDestroyNotify)gate_cell_free)};
    g_clear_error(&cause);
    if (comparison)
        decide_ruling(gate);
    return gate;
}

/* A store may hold other machines' results, which this job has not lost. */
static void keep_machines_of(const RevisionResults *new, RevisionResults *old) {
    g_autoptr(GHashTable) machines = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(const Run, run, new->runs)
        g_hash_table_add(machines, run->context.machine);
    guint kept = 0;
    EACH(Result, result, old->results)
        if (g_hash_table_contains(machines, result->run->context.machine))
            old->results->pdata[kept++] = result;
    /* With none in common, all stay, for the refusal to describe. */
    if (kept > 0)
        g_ptr_array_set_size(old->results, (int)kept);
}

/* No policy forgives that the new side is missing, in whole or in part. */
static RevisionResults *load_new_side(Project *project, const char *revision, const Filter *filter,
                                      GError **error) {
    g_autoptr(RevisionResults) recorded = revision_results_load(project, revision, error);
    if (!recorded || !revision_results_require_results(recorded, error))
        return NULL;
    const Filter any_device = {.machine = filter->machine, .environments = filter->environments};
    EACH(const Run, run, recorded->failures) {
        if (filter_context(&any_device, &run->context)) {
            error_set(error, "%s did not build on %s, environment %s. See why with: bstore show %s",
                      recorded->name, run->context.machine, run->context.environment,
                      recorded->name);
            return NULL;
        }
    }
    return g_steal_pointer(&recorded);
}

Gate *gate_recorded(Project *project, const char *old, const char *new, const View *view,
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
        comparison = compare_snapshots(project, before, g_steal_pointer(&after), view, &cause);
    }
    return gate_new(comparison, cause, policy, error);
}

Gate *gate_baseline(Project *project, const char *path, const char *new, const View *view,
                    const GatePolicy *policy, GError **error) {
    g_autoptr(RevisionResults) after = load_new_side(project, new, view->filter, error);
    if (!after)
        return NULL;
    MismatchPolicy mismatch = policy->allow_mismatch        ? MISMATCH_ALLOW
                              : policy->skip_if_no_baseline ? MISMATCH_SKIP
                                                            : MISMATCH_REFUSE;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    GError *cause = NULL;
    RevisionResults *before = baseline_load(path, after, view->filter, mismatch, warnings, &cause);
    Comparison *comparison =
        before ? compare_snapshots(project, before, g_steal_pointer(&after), view, &cause) : NULL;
    for (guint i = 0; comparison && i < warnings->len; i++)
        comparison_warn(comparison, g_strdup(warnings->pdata[i]));
    if (comparison && comparison->new->is_behind_tree)
        comparison_warn(comparison, g_strdup("the working tree has changes that these results "
                                             "lack; measure them with: bstore run"));
    return gate_new(comparison, cause, policy, error);
}

void gate_free(Gate *gate) {
    g_ptr_array_unref(gate->cells);
    g_clear_pointer(&gate->comparison, comparison_free);
    g_free(gate->reason);
    g_free(gate);
}

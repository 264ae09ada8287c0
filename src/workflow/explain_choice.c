#include "workflow/explain_choice.h"

#include "compare/judge.h"
#include "compare/like_with_like.h"
#include "measure/schedule_paired.h"
#include "model/profile.h"
#include "model/results.h"

#include <math.h>

/* Where no cell has changed, so many are explained all the same. */
enum { UNCHANGED_CELLS = 3 };

static ChosenCell *cell_at(const ChosenCells *chosen, guint index) {
    return &g_array_index(chosen->cells, ChosenCell, index);
}

static void list_common_cells(ChosenCells *chosen, const RunSpec *spec) {
    g_autoptr(GHashTable) old_cells = g_hash_table_new(cell_hash, cell_equal);
    EACH(PlannedCell, planned, spec->old_side->plan->cells)
        g_hash_table_insert(old_cells, planned->cell, planned);
    EACH(const PlannedCell, planned, spec->plan->cells) {
        const ChosenCell cell = {.sides = {g_hash_table_lookup(old_cells, planned->cell), planned},
                                 .change = NAN};
        if (cell.sides[SIDE_OLD] && planned_cell_is_timed(cell.sides[SIDE_OLD]) &&
            planned_cell_is_timed(planned))
            g_array_append_val(chosen->cells, cell);
    }
}

static bool is_of_context(const Row *row, const Context *context) {
    const Context *own = &row_result(row)->run->context;
    return g_str_equal(own->device, context->device) &&
           g_str_equal(own->environment, context->environment);
}

/* Later rows replace the time that earlier ones gave. */
static void learn_from_rows(const ChosenCells *chosen, const GPtrArray *rows,
                            const Context *context) {
    g_autoptr(GHashTable) by_cell = g_hash_table_new(cell_hash, cell_equal);
    for (guint i = 0; i < chosen->cells->len; i++)
        g_hash_table_insert(by_cell, cell_at(chosen, i)->sides[SIDE_NEW]->cell, cell_at(chosen, i));
    EACH(const Row, row, rows) {
        ChosenCell *cell = g_hash_table_lookup(by_cell, row_result(row)->cell);
        if (!cell || !is_of_context(row, context) || !(row->judgement.ratio > 0) ||
            !row_can_be_profiled(row))
            continue;
        if (result_is_timing(row->new))
            cell->time = row;
        cell->change = fmax(cell->change, fabs(row_worsening(row)));
        cell->has_changed |= row_has_changed(row);
    }
}

/* A recorded time is good enough if it has a verdict, or if the cell will not be explained. */
static bool needs_pairing(const ChosenCell *cell, CellChoice choice) {
    if (choice == CHOOSE_KNOWN)
        return false;
    return !cell->time || (cell->time->judgement.verdict == VERDICT_INCONCLUSIVE &&
                           (choice == CHOOSE_ALL || cell->has_changed));
}

/* Returns a spec that borrows all but its plan, which has only the cells of the set. */
static RunSpec narrow_spec(const RunSpec *spec, GHashTable *cells, double memory_fraction) {
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    EACH(const PlannedCell, planned, spec->plan->cells)
        if (!g_ptr_array_find(benchmarks, planned->declared, NULL))
            g_ptr_array_add(benchmarks, (void *)planned->declared);
    RunSpec narrowed = *spec;
    narrowed.plan = plan_make(benchmarks, spec->device, memory_fraction, &(Filter){.cells = cells});
    return narrowed;
}

static bool pair_cells(ChosenCells *chosen, const ChoiceRequest *request, GHashTable *cells,
                       GError **error) {
    Invocation *invocation = request->invocation;
    const Config *config = invocation->project->config;
    const RunSpec old = narrow_spec(request->spec->old_side, cells, config->memory_fraction);
    const RunSpec new = narrow_spec(request->spec, cells, config->memory_fraction);
    g_autoptr(Plan) old_plan G_GNUC_UNUSED = old.plan, new_plan G_GNUC_UNUSED = new.plan;
    if (!schedule_paired(invocation, &old, &new, UNTIL_VERDICT, error))
        return false;

    chosen->runs = g_steal_pointer(&invocation->runs);
    invocation->runs = run_array_new();
    EACH(Run, run, chosen->runs)
        results_sort(run->results);
    Run *const *sides = (Run **)chosen->runs->pdata;
    chosen->rows = rows_match(sides[SIDE_OLD]->results, sides[SIDE_NEW]->results);
    rows_choose_values(chosen->rows);
    judge_rows(chosen->rows, config);
    return true;
}

static bool learn_from_pairing(ChosenCells *chosen, const ChoiceRequest *request, GError **error) {
    g_autoptr(GHashTable) cells = g_hash_table_new(cell_hash, cell_equal);
    for (guint i = 0; i < chosen->cells->len; i++) {
        const ChosenCell *cell = cell_at(chosen, i);
        if (needs_pairing(cell, request->choice))
            g_hash_table_add(cells, cell->sides[SIDE_NEW]->cell);
    }
    if (g_hash_table_size(cells) == 0)
        return true;
    if (!pair_cells(chosen, request, cells, error))
        return false;

    /* What was paired counts in place of the recorded time, and beside the other metrics. */
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    EACH(Row, row, request->known)
        if (!g_hash_table_contains(cells, row_result(row)->cell) ||
            row->judgement.verdict != VERDICT_INCONCLUSIVE)
            g_ptr_array_add(rows, row);
    g_ptr_array_extend(rows, chosen->rows, NULL, NULL);
    for (guint i = 0; i < chosen->cells->len; i++) {
        ChosenCell *cell = cell_at(chosen, i);
        *cell =
            (ChosenCell){.sides = {cell->sides[SIDE_OLD], cell->sides[SIDE_NEW]}, .change = NAN};
    }
    learn_from_rows(chosen, rows, &request->spec->context);
    return true;
}

static int changed_first(gconstpointer first, gconstpointer second) {
    const ChosenCell *a = first, *b = second;
    int order = b->has_changed - a->has_changed;
    return order != 0 ? order : order_numbers(fmax(b->change, -1), fmax(a->change, -1));
}

static void keep_largest_changes(ChosenCells *chosen, const ChoiceRequest *request) {
    guint changed = 0, compared = 0;
    for (guint i = 0; i < chosen->cells->len; i++) {
        changed += cell_at(chosen, i)->has_changed;
        compared += !isnan(cell_at(chosen, i)->change);
    }
    g_array_sort(chosen->cells, changed_first);
    guint kept = changed > 0 ? MIN(changed, request->limit) : MIN(compared, UNCHANGED_CELLS);
    chosen->left_out = changed - MIN(changed, kept);
    g_array_set_size(chosen->cells, kept);
}

ChosenCells *choose_cells(const ChoiceRequest *request, GError **error) {
    g_autoptr(ChosenCells) chosen = g_new0(ChosenCells, 1);
    chosen->cells = g_array_new(FALSE, FALSE, sizeof(ChosenCell));
    list_common_cells(chosen, request->spec);
    learn_from_rows(chosen, request->known, &request->spec->context);
    if (!learn_from_pairing(chosen, request, error))
        return NULL;
    if (request->choice != CHOOSE_ALL)
        keep_largest_changes(chosen, request);
    return g_steal_pointer(&chosen);
}

void chosen_cells_free(ChosenCells *chosen) {
    g_array_unref(chosen->cells);
    g_clear_pointer(&chosen->rows, g_ptr_array_unref);
    g_clear_pointer(&chosen->runs, g_ptr_array_unref);
    g_free(chosen);
}

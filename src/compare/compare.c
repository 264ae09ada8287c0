#include "compare/compare.h"

#include "base/common.h"
#include "compare/judge.h"
#include "compare/like_with_like.h"
#include "compare/row.h"
#include "compare/row_noise.h"
#include "compare/warnings.h"
#include "manage/edit.h"
#include "model/benchmark.h"
#include "model/commit.h"
#include "model/record.h"
#include "model/run_facts.h"
#include "store/store.h"

#include <math.h>

const char *const SORT_NAMES[] = {"name", "ratio", "verdict", NULL};

static bool is_in_view(const Row *row, const ComparisonView *view) {
    const Result *result = row_result(row);
    bool wants_all_roles = view->all_metrics || view->filter->metrics != NULL;
    if (result->metric.role != ROLE_PRIMARY && !wants_all_roles)
        return false;
    /* Across an axis or a context, the filter may name the value of either side. */
    return filter_result(view->filter, result) ||
           (row->old && filter_result(view->filter, row->old));
}

static bool has_both_sides(const Row *row) {
    return row->old && row->new;
}

/* Puts the row that got worse by more first. */
static int order_by_change(const Row *a, const Row *b) {
    return order_numbers(row_worsening(b), row_worsening(a));
}

/* Orders by verdict, and within a verdict puts the largest change first. */
static int worst_first(gconstpointer a, gconstpointer b) {
    const Row *first = *(const Row *const *)a, *second = *(const Row *const *)b;
    int order = (int)first->judgement.verdict - (int)second->judgement.verdict;
    if (order != 0)
        return order;
    return first->judgement.verdict == VERDICT_IMPROVED ? order_by_change(second, first)
                                                        : order_by_change(first, second);
}

static int order_rows(gconstpointer a, gconstpointer b, void *view) {
    const Row *first = *(const Row *const *)a, *second = *(const Row *const *)b;
    const Result *left = row_result(first), *right = row_result(second);
    SortOrder sort = ((const ComparisonView *)view)->sort;
    int order = context_order(&left->run->context, &right->run->context);
    if (order == 0 && sort == SORT_RATIO)
        order = order_by_change(first, second);
    else if (order == 0 && sort == SORT_VERDICT)
        order = worst_first(a, b);
    return order != 0 ? order : result_order(left, right);
}

void comparison_warn(Comparison *comparison, char *warning) {
    warnings_add(comparison->warnings, warning);
}

/* All rows are judged, so that no verdict depends on the view. A row whose metric is not primary
 * affects no other, and is worth the queries for its noise only if it is in view. */
static bool judge_with_noise(Project *project, const Comparison *comparison, GPtrArray *rows,
                             const ComparisonView *view, GError **error) {
    rows_choose_values(rows);
    g_autoptr(GPtrArray) relevant = g_ptr_array_new();
    EACH(Row, row, rows)
        if (row_result(row)->metric.role == ROLE_PRIMARY || is_in_view(row, view))
            g_ptr_array_add(relevant, row);
    if (!rows_estimate_noise(project->store, relevant, comparison->across != NULL, error))
        return false;
    judge_rows(rows, project->config);
    return true;
}

/* Within each context, puts the rows that changed first, worst first. The others keep their order.
 */
static int changed_first(gconstpointer a, gconstpointer b) {
    const Row *first = *(const Row *const *)a, *second = *(const Row *const *)b;
    int order = context_order(&row_result(first)->run->context, &row_result(second)->run->context);
    if (order == 0)
        order = row_has_changed(second) - row_has_changed(first);
    return order == 0 && row_has_changed(first) ? worst_first(a, b) : order;
}

static void choose_listed_rows(Comparison *comparison, const ComparisonView *view) {
    bool folds = !view->all_rows && comparison->shown->len > LONGEST_UNFOLDED_TABLE;
    EACH(Row, row, comparison->shown)
        if (!folds || row_has_changed(row))
            g_ptr_array_add(comparison->listed, row);
    if (view->sort == SORT_UNCHOSEN)
        g_ptr_array_sort(comparison->listed, changed_first);
}

/* Moves the rows in view to the comparison, and leaves NULL in their places. */
static void take_rows(Comparison *comparison, GPtrArray *rows, const ComparisonView *view) {
    const Row *previous = NULL;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        if (!is_in_view(row, view))
            continue;
        comparison->counts[row->judgement.verdict]++;
        if (has_both_sides(row)) {
            if (!previous || !rows_are_of_same_runs(previous, row))
                warn_of_runs(comparison->warnings, row->old->run, row->new->run,
                             comparison->across != NULL);
            previous = row;
        }
        g_ptr_array_add(comparison->rows, g_steal_pointer(&rows->pdata[i]));
    }
    g_ptr_array_sort_with_data(comparison->rows, order_rows, (void *)view);
    EACH(Row, row, comparison->rows)
        if (!view->only_changed || row_has_changed(row))
            g_ptr_array_add(comparison->shown, row);
    choose_listed_rows(comparison, view);
}

/* A broken row counts even without an old side: it may stand for a program that can no longer list
 * its benchmarks. */
static bool compares_anything(const Comparison *comparison) {
    EACH(const Row, row, comparison->rows)
        if (has_both_sides(row) || row->judgement.verdict == VERDICT_BROKEN)
            return true;
    return false;
}

static const Result *newest_result(const RevisionResults *revision) {
    const Result *newest = revision->results->pdata[0];
    EACH(const Result, result, revision->results)
        if (result->run->started > newest->run->started)
            newest = result;
    return newest;
}

static char *describe_side(const RevisionResults *revision) {
    const Result *newest = newest_result(revision);
    g_autofree char *label = revision_results_label(revision), *cell = cell_label(newest->cell);
    g_autofree char *context = context_label(&newest->run->context);
    return g_strdup_printf("%s has cells such as \"%s\" with %s", label, cell, context);
}

/* Explains why nothing was compared. `rows` is what take_rows() left behind. */
static void fail_without_common_cells(const Comparison *comparison, const GPtrArray *rows,
                                      GError **error) {
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row && has_both_sides(row)) {
            error_set(error, "no cell that both revisions have matches the options given; "
                             "`bstore show REV` lists the cells of one");
            return;
        }
    }
    g_autofree char *old = describe_side(comparison->old), *new = describe_side(comparison->new);
    const Run *first = newest_result(comparison->old)->run,
              *second = newest_result(comparison->new)->run;
    g_autofree char *advice = NULL;
    if (first->source == SOURCE_IMPORTED)
        advice = suggest_renames(&first->context, &second->context);
    error_set_code(
        error, ERROR_NO_COMMON_CELLS,
        "the revisions have no cell in common on one machine, device and environment: %s, "
        "and %s. %s",
        old, new, advice ? advice : "Measure both alike");
}

static Comparison *comparison_new(void) {
    Comparison *comparison = g_new0(Comparison, 1);
    comparison->rows = row_array_new();
    comparison->shown = g_ptr_array_new();
    comparison->listed = g_ptr_array_new();
    comparison->warnings = g_ptr_array_new_with_free_func(g_free);
    return comparison;
}

Comparison *compare_results(Project *project, RevisionResults *old, RevisionResults *new,
                            const ComparisonView *view, GError **error) {
    g_autoptr(Comparison) comparison = comparison_new();
    comparison->old = old;
    comparison->new = new;
    if (!revision_results_require_results(old, error) ||
        !revision_results_require_results(new, error))
        return NULL;
    g_autoptr(GPtrArray) rows = rows_match(old->results, new->results);
    if (!judge_with_noise(project, comparison, rows, view, error))
        return NULL;
    take_rows(comparison, rows, view);
    if (!compares_anything(comparison)) {
        fail_without_common_cells(comparison, rows, error);
        return NULL;
    }
    warn_of_revision(comparison->warnings, old);
    warn_of_revision(comparison->warnings, new);
    return g_steal_pointer(&comparison);
}

Comparison *compare_recorded(Project *project, const char *old, const char *new,
                             const ComparisonView *view, GError **error) {
    g_autoptr(RevisionResults) before = revision_results_load(project, old, error);
    if (!before)
        return NULL;
    RevisionResults *after = revision_results_load(project, new, error);
    if (!after)
        return NULL;
    revision_results_prefer_pairings(before, after);
    Comparison *comparison = compare_results(project, g_steal_pointer(&before), after, view, error);
    if (comparison)
        warn_of_dirty(comparison->warnings, comparison->old, comparison->new);
    return comparison;
}

Comparison *compare_again(Project *project, Comparison *earlier, const ComparisonView *view,
                          GError **error) {
    g_autoptr(Comparison) owned = earlier;
    RevisionResults *old = g_steal_pointer(&owned->old), *new = g_steal_pointer(&owned->new);
    Comparison *comparison = compare_results(project, old, new, view, error);
    for (guint i = 0; comparison && i < owned->warnings->len; i++)
        comparison_warn(comparison, g_strdup(owned->warnings->pdata[i]));
    return comparison;
}

Comparison *compare_across(Project *project, const char *revision, const Across *across,
                           const ComparisonView *view, GError **error) {
    RevisionResults *loaded = revision_results_load(project, revision, error);
    return loaded ? compare_results_across(project, loaded, across, view, error) : NULL;
}

Comparison *compare_results_across(Project *project, RevisionResults *revision,
                                   const Across *across, const ComparisonView *view,
                                   GError **error) {
    g_autoptr(Comparison) comparison = comparison_new();
    comparison->across = across_select(across, 1);
    comparison->old = comparison->new = revision;
    if (!revision_results_require_results(revision, error))
        return NULL;
    Variants variants;
    revision_results_prefer_variants(revision,
                                     across_variants(across, &variants) ? &variants : NULL);

    /* Narrowing the contexts comes first, since it may be what makes a side's name unambiguous. */
    const Filter contexts = {.machine = view->filter->machine,
                             .devices = view->filter->devices,
                             .environments = view->filter->environments};
    g_autoptr(GPtrArray) results = filter_results(&contexts, comparison->new->results);
    g_autoptr(GPtrArray) rows = across_match(across, results, error);
    if (!rows || !judge_with_noise(project, comparison, rows, view, error))
        return NULL;
    take_rows(comparison, rows, view);
    if (compares_anything(comparison))
        return g_steal_pointer(&comparison);
    error_set(error,
              "no cell was measured with both %s and %s, and passes the options given; "
              "`bstore show %s` lists the cells",
              across->sides[0], across->sides[1], revision->name);
    return NULL;
}

bool comparison_has_failure(const Comparison *comparison) {
    EACH(const Row, row, comparison->rows)
        if ((row->old && status_is_failure(row->old->status)) ||
            (row->new &&status_is_failure(row->new->status)))
            return true;
    return false;
}

/* The error of a paired row is its own. That of a recorded row may be shared in full, unless its
 * history has told the shift of whole runs apart from the rest. */
static CellChange cell_change_of(const Row *row) {
    double error = row->judgement.error;
    CellChange cell = {.change = log(row->judgement.ratio),
                       .own_error = error,
                       .threshold = log1p(row->threshold_pct / 100)};
    if (!isnan(row->shift_deviation)) {
        cell.shared_error = G_SQRT2 * row->shift_deviation;
    } else if (row->pairs == 0) {
        cell.own_error = 0;
        cell.shared_error = error;
    }
    return cell;
}

SuiteChange comparison_suite_change(const Comparison *comparison) {
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(CellChange));
    EACH(const Row, row, comparison->rows) {
        if (!(row->judgement.ratio > 0) || !result_is_gating(row->new) ||
            !g_str_equal(row->new->metric.name, METRIC_TIME))
            continue;
        const CellChange cell = cell_change_of(row);
        g_array_append_val(cells, cell);
    }
    return suite_change_of((const CellChange *)cells->data, cells->len);
}

const char *comparison_caveat(const Comparison *comparison) {
    if (!comparison->across)
        return NULL;
    EACH(const Row, row, comparison->rows)
        if (across_mixes_hardware(row))
            return "The sides ran on different hardware: each ratio is of hardware and "
                   "implementation together.";
    return NULL;
}

void comparison_free(Comparison *comparison) {
    g_ptr_array_unref(comparison->listed);
    g_ptr_array_unref(comparison->shown);
    g_clear_pointer(&comparison->across, across_free);
    g_free(comparison->settle_command);
    g_ptr_array_unref(comparison->rows);
    g_ptr_array_unref(comparison->warnings);
    if (comparison->old != comparison->new)
        g_clear_pointer(&comparison->old, revision_results_free);
    g_clear_pointer(&comparison->new, revision_results_free);
    g_free(comparison);
}

GPtrArray *comparison_worst(const Comparison *comparison, guint count) {
    GPtrArray *rows = g_ptr_array_new();
    g_ptr_array_extend(rows, comparison->listed, NULL, NULL);
    g_ptr_array_sort(rows, worst_first);
    g_ptr_array_set_size(rows, (int)MIN(count, rows->len));
    g_ptr_array_sort_with_data(rows, order_rows, &(ComparisonView){.sort = SORT_VERDICT});
    return rows;
}

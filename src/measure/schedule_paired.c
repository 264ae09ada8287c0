#include "measure/schedule_paired.h"

#include "base/clock.h"
#include "base/timings.h"
#include "measure/cell_pair.h"
#include "measure/extras.h"
#include "model/run_facts.h"
#include "stats/comparison_count.h"

#include <math.h>

static const guint DEFAULT_MAX_PAIRS[] = {[UNTIL_VERDICT] = 1000, [UNTIL_LIMIT] = 60};

typedef struct {
    GPtrArray *cell_pairs; /* CellPair */
    GPtrArray *open;       /* those of them that may give another round */
    StoppingRule rule;
    const Config *config;
    guint contexts; /* that share the error rate */
    bool is_across_axis;
    const Observer *observer;
    const char *title;
    double started;
} PairedSchedule;

/* Returns a CellPair for each cell: in the new side's order, and then those that only the old has.
 */
static GPtrArray *match_cells(const SuiteRun *old, const SuiteRun *new, const Device *device,
                              const Observer *observer) {
    g_autoptr(GHashTable) unmatched = g_hash_table_new(cell_hash, cell_equal);
    EACH(CellRun, cell_run, suite_run_cells(old))
        g_hash_table_insert(unmatched, cell_run_planned(cell_run)->cell, cell_run);

    GPtrArray *cell_pairs = g_ptr_array_new_with_free_func((GDestroyNotify)cell_pair_free);
    EACH(CellRun, cell_run, suite_run_cells(new)) {
        const Cell *cell = cell_run_planned(cell_run)->cell;
        g_ptr_array_add(cell_pairs, cell_pair_new(g_hash_table_lookup(unmatched, cell), cell_run,
                                                  device, observer));
        g_hash_table_remove(unmatched, cell);
    }
    EACH(CellRun, cell_run, suite_run_cells(old))
        if (g_hash_table_contains(unmatched, cell_run_planned(cell_run)->cell))
            g_ptr_array_add(cell_pairs, cell_pair_new(cell_run, NULL, device, observer));
    return cell_pairs;
}

/* Matches the cells of two values of an axis. One without a counterpart is left out, unless it is
 * there only for its check. */
static GPtrArray *match_variants(const SuiteRun *old, const SuiteRun *new, const char *axis,
                                 const Device *device, const Observer *observer) {
    GPtrArray *cell_pairs = g_ptr_array_new_with_free_func((GDestroyNotify)cell_pair_free);
    g_autoptr(GHashTable) old_cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(CellRun, cell_run, suite_run_cells(old)) {
        const PlannedCell *planned = cell_run_planned(cell_run);
        if (planned->check_only)
            g_ptr_array_add(cell_pairs, cell_pair_new(cell_run, NULL, device, observer));
        else
            g_hash_table_insert(old_cells, cell_label_without(planned->cell, axis), cell_run);
    }
    EACH(CellRun, cell_run, suite_run_cells(new)) {
        const PlannedCell *planned = cell_run_planned(cell_run);
        g_autofree char *label = cell_label_without(planned->cell, axis);
        CellRun *counterpart = planned->check_only ? NULL : g_hash_table_lookup(old_cells, label);
        if (counterpart || planned->check_only)
            g_ptr_array_add(cell_pairs, cell_pair_new(counterpart, cell_run, device, observer));
    }
    return cell_pairs;
}

/* Each open cell is expected to go on to the next look, and no further: nothing tells beforehand
 * whether that look will decide it. */
static double estimate_seconds_left(const PairedSchedule *schedule, guint next_look) {
    double left = 0;
    EACH(const CellPair, cell_pair, schedule->open) {
        const PairProgress progress = cell_pair_progress(cell_pair);
        if (progress.pairs == 0)
            continue;
        double total = fmin(progress.seconds / progress.pairs * next_look, schedule->rule.budget);
        left += fmax(0, total - progress.seconds);
    }
    return left;
}

static bool run_one_pair_each(const PairedSchedule *schedule, guint pass, GError **error) {
    guint next_look = MIN(pairs_next_look(pass), schedule->rule.max_pairs);
    double left = pass == 1 ? NAN : estimate_seconds_left(schedule, next_look);
    double elapsed = clock_seconds() - schedule->started;
    Progress progress = {
        .title = schedule->title,
        .pass = pass,
        .pass_count = next_look,
        .done = isnan(left) ? 0 : elapsed / (elapsed + left),
        .seconds_left = left,
    };
    EACH(CellPair, cell_pair, schedule->open) {
        g_autofree char *label = cell_label(cell_pair_cell(cell_pair));
        progress.cell = label;
        schedule->observer->advance(&progress);
        if (!check_not_interrupted(error) || !cell_pair_advance(cell_pair, error))
            return false;
    }
    return true;
}

/* Cells that have ended still count, as they will in the verdicts. */
static guint count_comparisons(const PairedSchedule *schedule) {
    guint count = 0;
    EACH(const CellPair, cell_pair, schedule->cell_pairs) {
        const PairProgress progress = cell_pair_progress(cell_pair);
        const GPtrArray *old =
            schedule->is_across_axis ? progress.new_results : progress.old_results;
        if (progress.pairs > 0)
            count += paired_comparison_count(old, progress.new_results, schedule->contexts);
    }
    return count;
}

/* Every cell that is still paired has had as many pairs as there have been passes. Counting the
 * comparisons visits the whole suite, so it is done only for a look. */
static void apply_stopping_rule(const PairedSchedule *schedule, guint pass) {
    bool is_look = stopping_rule_looks_after(&schedule->rule, pass);
    guint comparison_count = is_look ? count_comparisons(schedule) : 0;
    EACH(CellPair, cell_pair, schedule->open) {
        if (!cell_pair_is_paired(cell_pair))
            continue;
        const char *benchmark = cell_pair_cell(cell_pair)->benchmark->name;
        const VerdictRule verdict_rule = {
            .threshold =
                config_threshold_pct(schedule->config, benchmark, &(Metric){.name = METRIC_TIME}) /
                100,
            .comparison_count = comparison_count,
        };
        const PairProgress progress = cell_pair_progress(cell_pair);
        if (stopping_rule_ends_cell(&schedule->rule, &progress, &verdict_rule))
            cell_pair_end(cell_pair);
    }
}

static void drop_ended_cells(GPtrArray *open) {
    guint kept = 0;
    EACH(CellPair, cell_pair, open)
        if (cell_pair_is_open(cell_pair))
            open->pdata[kept++] = cell_pair;
    g_ptr_array_set_size(open, (int)kept);
}

static bool take_passes(PairedSchedule *schedule, GError **error) {
    g_ptr_array_extend(schedule->open, schedule->cell_pairs, NULL, NULL);
    for (guint pass = 1; schedule->open->len > 0; pass++) {
        if (!run_one_pair_each(schedule, pass, error))
            return false;
        apply_stopping_rule(schedule, pass);
        drop_ended_cells(schedule->open);
    }
    return true;
}

/* Contexts are measured one after the other, so each gets an equal share of the error rate before
 * it is known how many metrics the later ones have. */
static guint count_contexts(const Invocation *invocation, const RunSpec *spec) {
    const Selection *selection = invocation->request.selection;
    if (selection->variants && !selection->variants->axis)
        return spec->device_ids->len;
    g_autoptr(GPtrArray) environments =
        suite_environments(invocation->project->config, &selection->filter, NULL);
    return environments->len * spec->device_ids->len;
}

/* The new side is stored even if the old one cannot be. The error is then the old side's. */
static bool finish_both(RunWriter *old_writer, RunWriter *new_writer, bool is_whole,
                        GError **error) {
    if (run_writer_finish(old_writer, is_whole, error))
        return run_writer_finish(new_writer, is_whole, error);
    run_writer_finish(new_writer, is_whole, NULL);
    return false;
}

bool schedule_paired(Invocation *invocation, const RunSpec *old, const RunSpec *new,
                     StopCondition condition, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    g_autoptr(RunWriter) old_writer = run_writer_new(invocation, old, error);
    if (!old_writer)
        return false;
    g_autoptr(RunWriter) new_writer = run_writer_new(invocation, new, error);
    if (!new_writer)
        return false;
    guint contexts = count_contexts(invocation, new);
    run_link_partners(run_writer_run(old_writer), run_writer_run(new_writer), contexts);
    if (!run_writer_start(old_writer, error) || !run_writer_start(new_writer, error))
        return false;

    const MeasureSettings *settings = invocation->request.settings;
    const Observer *observer = invocation->request.observer;
    g_autoptr(SuiteRun) old_cells = suite_run_new(old, settings, old_writer);
    g_autoptr(SuiteRun) new_cells = suite_run_new(new, settings, new_writer);
    const Variants *variants = invocation->request.selection->variants;
    const char *axis = variants ? variants->axis : NULL;
    g_autoptr(GPtrArray) cell_pairs =
        axis ? match_variants(old_cells, new_cells, axis, new->device, observer)
             : match_cells(old_cells, new_cells, new->device, observer);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autofree char *context = context_label(&new->context);
    g_autofree char *title = g_strconcat("pairs with ", context, NULL);
    PairedSchedule schedule = {
        .cell_pairs = cell_pairs,
        .open = open,
        .rule = {.max_pairs = settings->pairs ? settings->pairs : DEFAULT_MAX_PAIRS[condition],
                 .budget = settings->budget,
                 .stops_at_verdict = condition == UNTIL_VERDICT},
        .config = invocation->project->config,
        .contexts = contexts,
        .is_across_axis = axis != NULL,
        .observer = observer,
        .title = title,
        .started = clock_seconds(),
    };
    g_autoptr(GError) interruption = NULL;
    const TimedRun old_run = {.spec = old, .cells = old_cells, .writer = old_writer};
    const TimedRun new_run = {.spec = new, .cells = new_cells, .writer = new_writer};
    bool is_whole = take_passes(&schedule, &interruption) &&
                    extras_measure(invocation, &old_run, &interruption) &&
                    extras_measure(invocation, &new_run, &interruption);
    if (!finish_both(old_writer, new_writer, is_whole, error))
        return false;
    return is_whole || error_propagate(error, &interruption);
}

bool schedule_paired_spec(const RunSpec *spec, void *invocation, GError **error) {
    return schedule_paired(invocation, spec->old_side, spec, UNTIL_VERDICT, error);
}

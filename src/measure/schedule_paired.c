#include "measure/schedule_paired.h"

#include "base/clock.h"
#include "base/timings.h"
#include "host/interrupt.h"
#include "measure/cell_pair.h"
#include "model/run_facts.h"

#include <math.h>

/* Unless the protocol says otherwise. */
static const guint MOST_PAIRS[] = {[UNTIL_SETTLED] = 1000, [UNTIL_SPENT] = 60};

typedef struct {
    GPtrArray *open; /* CellPair */
    GPtrArray *cell_pairs;
    const Invocation *invocation;
    const char *title;
    StopCondition until;
    guint contexts;
    guint most_pairs;
    double started;
} PairedSchedule;

/* In the new side's order, and then the cells that only the old side has. */
static GPtrArray *match_cells(SuiteRun *old, SuiteRun *new) {
    GPtrArray *cell_pairs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_cell = g_hash_table_new(cell_hash, cell_equal);
    for (int side = 1; side >= 0; side--) {
        EACH(CellRun, cell_run, (side ? new : old)->cell_runs) {
            CellPair *cell_pair = g_hash_table_lookup(by_cell, cell_run->planned->cell);
            if (!cell_pair) {
                cell_pair = g_new(CellPair, 1);
                *cell_pair = (CellPair){.suite_runs = {old, new}};
                g_ptr_array_add(cell_pairs, cell_pair);
                g_hash_table_insert(by_cell, cell_run->planned->cell, cell_pair);
            }
            cell_pair->cell_runs[side] = cell_run;
        }
    }
    return cell_pairs;
}

/* Each cell is taken to go on to its next look, since there is no telling whether that settles it.
 */
static double seconds_left(const PairedSchedule *schedule, guint look) {
    double budget = schedule->invocation->request.settings->budget, left = 0;
    EACH(const CellPair, cell_pair, schedule->open)
        if (cell_pair->pairs > 0)
            left += fmax(0, fmin(cell_pair->seconds / cell_pair->pairs * look, budget) -
                                cell_pair->seconds);
    return left;
}

static bool is_spent(const PairedSchedule *schedule, const CellPair *cell_pair) {
    double budget = schedule->invocation->request.settings->budget;
    return cell_pair->pairs >= schedule->most_pairs ||
           (cell_pair->pairs >= LEAST_ROUNDS &&
            cell_pair->seconds + cell_pair->seconds / cell_pair->pairs > budget);
}

/* One more pair of each open cell, so that a cell's pairs are spread in time. */
static bool run_one_pair_each(PairedSchedule *schedule, guint pair) {
    guint look = MIN(pairs_next_look(pair), schedule->most_pairs);
    double left = pair == 1 ? NAN : seconds_left(schedule, look);
    double elapsed = clock_seconds() - schedule->started;
    EACH(CellPair, cell_pair, schedule->open) {
        g_autofree char *label = cell_label(cell_pair_named_side(cell_pair)->planned->cell);
        schedule->invocation->request.observer->advance(
            &(Progress){.context = schedule->title,
                        .cell = label,
                        .round = pair,
                        .rounds = look,
                        .done = isnan(left) ? 0 : elapsed / (elapsed + left),
                        .seconds_left = left});
        if (interrupt_requested() || !cell_pair_advance(cell_pair))
            return false;
        if (cell_pair_is_paired(cell_pair) && is_spent(schedule, cell_pair))
            cell_pair_end(cell_pair);
    }
    return true;
}

static void interim_analysis(const PairedSchedule *schedule) {
    guint gating = 0;
    EACH(const CellPair, cell_pair, schedule->cell_pairs)
        gating += cell_pair_count_gating(cell_pair);
    const Config *config = schedule->invocation->project->config;
    EACH(CellPair, cell_pair, schedule->open) {
        const char *name = cell_pair_named_side(cell_pair)->planned->cell->benchmark->name;
        const VerdictRule rule = {.threshold = config_threshold_pct(config, name) / 100,
                                  .comparison_count = gating * schedule->contexts};
        if (cell_pair_is_paired(cell_pair) && cell_pair_has_verdict(cell_pair, &rule))
            cell_pair_end(cell_pair);
    }
}

static bool take_pairs(PairedSchedule *schedule) {
    for (guint pair = 1; schedule->open->len > 0; pair++) {
        if (!run_one_pair_each(schedule, pair))
            return false;
        if (schedule->until == UNTIL_SETTLED && pair == pairs_next_look(pair))
            interim_analysis(schedule);
        guint kept = 0;
        EACH(CellPair, cell_pair, schedule->open)
            if (cell_pair_is_open(cell_pair))
                schedule->open->pdata[kept++] = cell_pair;
        g_ptr_array_set_size(schedule->open, (int)kept);
    }
    return true;
}

/* Contexts are measured one after the other, so they get equal shares of the error rate. */
static guint count_contexts(const Invocation *invocation, const RunSpec *spec) {
    g_autoptr(GPtrArray) environments = suite_environments(
        invocation->project->config, &invocation->request.selection->filter, NULL);
    return environments->len * spec->devices->len;
}

bool schedule_paired(Invocation *invocation, const RunSpec *base, const RunSpec *head,
                     StopCondition until, GError **error) {
    TIME_PHASE(PHASE_BENCHMARKS);
    g_autoptr(RunWriter) old = run_writer_new(invocation, base, error);
    g_autoptr(RunWriter) new = old ? run_writer_new(invocation, head, error) : NULL;
    if (!new)
        return false;
    guint contexts = count_contexts(invocation, head);
    run_link_partners(old->run, new->run, contexts);
    if (!run_writer_start(old, error) || !run_writer_start(new, error))
        return false;

    g_auto(SuiteRun) old_suite_run = suite_run_new(old);
    g_auto(SuiteRun) new_suite_run = suite_run_new(new);
    g_autoptr(GPtrArray) cell_pairs = match_cells(&old_suite_run, &new_suite_run);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_extend(open, cell_pairs, NULL, NULL);
    g_autofree char *context = context_label(&head->context);
    g_autofree char *title = g_strconcat("pairs with ", context, NULL);
    guint most = invocation->request.settings->pairs;
    PairedSchedule schedule = {.open = open,
                               .cell_pairs = cell_pairs,
                               .invocation = invocation,
                               .title = title,
                               .until = until,
                               .contexts = contexts,
                               .most_pairs = most ? most : MOST_PAIRS[until],
                               .started = clock_seconds()};
    bool is_whole = take_pairs(&schedule);
    bool has_old = run_writer_finish(old, is_whole, error);
    return run_writer_finish(new, is_whole, has_old ? error : NULL) && has_old &&
           (is_whole || error_set(error, "stopped before the end"));
}

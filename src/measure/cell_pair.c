#include "measure/cell_pair.h"

#include "base/clock.h"
#include "host/interrupt.h"
#include "lib/same_cpu.h"
#include "model/result_details.h"
#include "model/run_facts.h"
#include "stats/pairs.h"

#include <sched.h>

/* The share of a device's memory that two processes may declare. Their runtimes need the rest. */
static const double USABLE_MEMORY = 0.9;

struct CellPair {
    CellRun *sides[SIDE_COUNT];
    const Device *device;
    const Observer *observer;
    guint pairs;                   /* in which both sides gave values */
    double seconds;                /* spent on pairs */
    const char *sequential_reason; /* why the two processes cannot be alive at once, or NULL */
};

CellPair *cell_pair_new(CellRun *old, CellRun *new, const Device *device,
                        const Observer *observer) {
    CellPair *cell_pair = g_new(CellPair, 1);
    *cell_pair = (CellPair){
        .sides = {[SIDE_OLD] = old, [SIDE_NEW] = new},
        .device = device,
        .observer = observer,
    };
    return cell_pair;
}

void cell_pair_free(CellPair *cell_pair) {
    g_free(cell_pair);
}

const Cell *cell_pair_cell(const CellPair *cell_pair) {
    Side side = cell_pair->sides[SIDE_NEW] ? SIDE_NEW : SIDE_OLD;
    return cell_run_planned(cell_pair->sides[side])->cell;
}

static bool is_open(const CellPair *cell_pair, Side side) {
    return cell_pair->sides[side] && !cell_run_progress(cell_pair->sides[side])->has_ended;
}

bool cell_pair_is_paired(const CellPair *cell_pair) {
    return is_open(cell_pair, SIDE_OLD) && is_open(cell_pair, SIDE_NEW);
}

bool cell_pair_is_open(const CellPair *cell_pair) {
    return is_open(cell_pair, SIDE_OLD) || is_open(cell_pair, SIDE_NEW);
}

void cell_pair_end(CellPair *cell_pair) {
    cell_run_end(cell_pair->sides[SIDE_OLD]);
    cell_run_end(cell_pair->sides[SIDE_NEW]);
}

PairProgress cell_pair_progress(const CellPair *cell_pair) {
    PairProgress progress = {.pairs = cell_pair->pairs, .seconds = cell_pair->seconds};
    if (cell_pair->pairs > 0) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            progress.seconds += cell_run_progress(cell_pair->sides[side])->server_seconds;
        progress.old_results = cell_run_results(cell_pair->sides[SIDE_OLD]);
        progress.new_results = cell_run_results(cell_pair->sides[SIDE_NEW]);
    }
    return progress;
}

static bool runs_together(const CellPair *cell_pair) {
    const Executor *executor = cell_run_executor(cell_pair->sides[SIDE_NEW]);
    return executor->measure_together &&
           executor == cell_run_executor(cell_pair->sides[SIDE_OLD]) &&
           !cell_pair->sequential_reason;
}

static void prepare_first_pair(CellPair *cell_pair) {
    double memory = 0;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        cell_run_use_paired_sampling(cell_pair->sides[side]);
        memory += cell_run_planned(cell_pair->sides[side])->requirements->memory;
    }
    if (runs_together(cell_pair) && memory > USABLE_MEMORY * cell_pair->device->memory_bytes)
        cell_pair->sequential_reason = "two would not fit the device's memory";
}

static bool both_are_ok(const PreparedRound rounds[SIDE_COUNT]) {
    return rounds[SIDE_OLD].round.status == STATUS_OK && rounds[SIDE_NEW].round.status == STATUS_OK;
}

/* Prepares a round of each side, and takes both. Chance decides which side starts. */
static void take_rounds(const CellPair *cell_pair, PreparedRound rounds[SIDE_COUNT]) {
    Side first = g_random_boolean() ? SIDE_NEW : SIDE_OLD;
    const Side order[] = {first, first == SIDE_OLD ? SIDE_NEW : SIDE_OLD};
    /* Processors differ in their noise, so single-threaded workers are asked to share one. */
    g_autofree char *cpu = g_strdup_printf("%d", sched_getcpu());
    PairSide sides[SIDE_COUNT];
    for (int i = 0; i < SIDE_COUNT; i++) {
        PreparedRound *prepared = &rounds[order[i]];
        *prepared = cell_run_prepare_round(cell_pair->sides[order[i]]);
        exec_env_set(&prepared->context.setup.env, SAME_CPU_VARIABLE, cpu);
        sides[i] = (PairSide){
            .context = &prepared->context,
            .sampling = prepared->sampling,
            .round = &prepared->round,
        };
    }

    if (runs_together(cell_pair)) {
        cell_run_executor(cell_pair->sides[first])->measure_together(sides);
        return;
    }
    for (int i = 0; i < SIDE_COUNT; i++) {
        const Executor *executor = cell_run_executor(cell_pair->sides[order[i]]);
        executor->measure(sides[i].context, sides[i].sampling, sides[i].round);
        if (sides[i].round->status != STATUS_OK)
            return;
    }
    equalise_iterations(sides);
}

static void clear_rounds(PreparedRound rounds[SIDE_COUNT]) {
    prepared_round_clear(&rounds[SIDE_OLD]);
    prepared_round_clear(&rounds[SIDE_NEW]);
}

/* Memory that was not declared, a port, or a card in exclusive mode may serve only one process. A
 * first pair that fails is therefore tried again, one side after the other. */
static bool should_retry_sequentially(const CellPair *cell_pair,
                                      const PreparedRound rounds[SIDE_COUNT]) {
    return !both_are_ok(rounds) && cell_pair->pairs == 0 && runs_together(cell_pair) &&
           !interrupt_requested();
}

static void note_sequential(const CellPair *cell_pair, const PreparedRound rounds[SIDE_COUNT]) {
    g_autofree char *note =
        g_strconcat("processes took turns, since ", cell_pair->sequential_reason, NULL);
    for (Side side = 0; side < SIDE_COUNT; side++)
        EACH(Result, result, rounds[side].round.results)
            result_set_pairing_note(result, note);
    if (cell_pair->pairs == 0) {
        g_autofree char *label = cell_label(cell_pair_cell(cell_pair));
        cell_pair->observer->say("%s: %s.", label, note);
    }
}

/* When one side has failed, only that failure is recorded: the other side's round is unfinished. */
static bool record_rounds(CellPair *cell_pair, PreparedRound rounds[SIDE_COUNT], double seconds,
                          GError **error) {
    bool is_whole = both_are_ok(rounds);
    if (is_whole && cell_pair->sequential_reason)
        note_sequential(cell_pair, rounds);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!is_whole && rounds[side].round.status == STATUS_OK)
            continue;
        if (!cell_run_record_round(cell_pair->sides[side], &rounds[side], seconds / 2, error))
            return false;
    }
    if (is_whole)
        cell_pair->pairs++;
    cell_pair->seconds += seconds;
    return true;
}

static bool take_pair(CellPair *cell_pair, GError **error) {
    if (cell_pair->pairs == 0)
        prepare_first_pair(cell_pair);

    guint pairs_until_look = pairs_next_look(cell_pair->pairs + 1) - cell_pair->pairs;
    for (Side side = 0; side < SIDE_COUNT; side++)
        cell_run_await_server(cell_pair->sides[side], pairs_until_look);
    double started = clock_seconds();
    PreparedRound rounds[SIDE_COUNT];
    take_rounds(cell_pair, rounds);
    if (should_retry_sequentially(cell_pair, rounds)) {
        cell_pair->sequential_reason = "one failed while the other was alive";
        clear_rounds(rounds);
        take_rounds(cell_pair, rounds);
    }
    double each_side = (clock_seconds() - started) / 2, seconds = 0;
    for (Side side = 0; side < SIDE_COUNT; side++)
        seconds += cell_run_cost(cell_pair->sides[side], &rounds[side].round, each_side);
    bool is_recorded = record_rounds(cell_pair, rounds, seconds, error);
    clear_rounds(rounds);
    return is_recorded;
}

bool cell_pair_advance(CellPair *cell_pair, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (cell_pair->sides[side] && !cell_run_precheck(cell_pair->sides[side], error))
            return false;

    if (cell_pair_is_paired(cell_pair))
        return take_pair(cell_pair, error);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (is_open(cell_pair, side))
            return cell_run_next_round(cell_pair->sides[side], error);
    return true;
}

/* Takes the cells of one run through their rounds. Each cell is first prechecked: it may be
 * skipped, and its output may be checked. It then gives round after round, until it has had enough
 * or one fails. A scheduler decides which cell goes next.
 *
 * A benchmark that fails is recorded so, and is no error. The functions here that take a GError
 * fail only when the user has interrupted the run. */
#pragma once

#include "measure/run_writer.h"
#include "measure/undisturbed_run.h"

/* All cells of one run, and what they share. */
typedef struct SuiteRun SuiteRun;

/* One of those cells. */
typedef struct CellRun CellRun;

/* The arguments must outlive it. Rounds go to the writer, which has been started. */
SuiteRun *suite_run_new(const RunSpec *spec, const MeasureSettings *settings, RunWriter *writer);
void suite_run_free(SuiteRun *suite_run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteRun, suite_run_free)

/* Lends a CellRun for each cell of the plan, in its order. */
const GPtrArray *suite_run_cells(const SuiteRun *suite_run);

typedef struct {
    guint rounds_planned, rounds_done;
    double seconds_spent;  /* on those rounds, and on any extra ones */
    double extra_seconds;  /* the part of those that only short samples needed */
    double server_seconds; /* its share of the time that fork servers took to start, besides */
    bool has_ended;
} CellProgress;

/* These lend what they return. The results so far have no summaries yet. */
const PlannedCell *cell_run_planned(const CellRun *cell_run);
const Executor *cell_run_executor(const CellRun *cell_run);
const CellProgress *cell_run_progress(const CellRun *cell_run);
const GPtrArray *cell_run_results(const CellRun *cell_run);

/* Whether its rounds are to be forks of a server, and not fresh processes. */
bool cell_run_is_forked(const CellRun *cell_run);

/* Takes the cell's next round and records it, after the precheck if that is still to do. */
bool cell_run_next_round(CellRun *cell_run, GError **error);

/* Records the rounds that another device's run took of a cell, which then ends. */
void cell_run_adopt_rounds(CellRun *cell_run, const GPtrArray *rounds);

/* Fails with the error of an interrupted run, if the user has asked to stop. */
bool check_not_interrupted(GError **error);

/* ---- For a scheduler that seeks undisturbed samples ---- */

/* Has the rounds take short samples too, where they can, and note them in `undisturbed`. That must
 * outlive the suite's run. */
void suite_run_sample_undisturbed(SuiteRun *suite_run, UndisturbedRun *undisturbed);

/* Lends a cell's time so far, or gives NULL if it has no samples of one. */
Result *cell_run_time(const CellRun *cell_run);

/* Takes an extra round of a cell that has a time, and keeps only its short samples. The process is
 * asked to run on that CPU. If it fails, so does the cell. */
bool cell_run_extra_round(CellRun *cell_run, int cpu, GError **error);

/* ---- For a scheduler that takes the rounds of two cells together ---- */

/* Does the precheck, unless it has been done. A skip or a failed check is recorded, and ends the
 * cell. */
bool cell_run_precheck(CellRun *cell_run, GError **error);

/* Has the cell sampled as one side of pairs from now on. */
void cell_run_use_paired_sampling(CellRun *cell_run);

/* If the cell's rounds are forks, waits until a server is ready for the next one. All the cells
 * that will use the server share the cost. `rounds_left` is as for fork_pool_prepare(). */
void cell_run_await_server(CellRun *cell_run, guint rounds_left);

/* A round that has been set up for an executor. */
typedef struct {
    RoundContext context;
    Round round;
    SamplingPlan *sampling; /* the cell's */
} PreparedRound;

/* Makes the cell's artifact folder, and lets any instrument change how its process starts. */
PreparedRound cell_run_prepare_round(CellRun *cell_run);
void prepared_round_clear(PreparedRound *prepared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreparedRound, prepared_round_clear)

/* Returns what a round that took so many seconds costs its cell. The cells that one process serves
 * share its time equally, whichever of them started it. */
double cell_run_cost(const CellRun *cell_run, const Round *round, double seconds);

/* Counts and records a round that the executor took in so many seconds. If it failed, the cell
 * ends. Otherwise the cell goes on until cell_run_end(). */
bool cell_run_record_round(CellRun *cell_run, PreparedRound *prepared, double seconds,
                           GError **error);

/* Marks the cell as having had its last round. */
void cell_run_end(CellRun *cell_run);

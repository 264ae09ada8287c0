/* One build's way through its plan: each cell is admitted, and then gives round after round. */
#pragma once

#include "measure/cell_run.h"
#include "measure/run_writer.h"

/* However slow a cell is. */
enum { LEAST_ROUNDS = 3 };

typedef struct {
    const CellRun *checked_by; /* the latest whose check came to a conclusion */
    const CellRun *largest;    /* of those measured */
} CheckGroup;

typedef struct {
    RunWriter *writer;
    const MeasureSettings *settings;
    GPtrArray *cell_runs; /* CellRun, for each task */
    CheckGroup *groups;
} SuiteRun;

SuiteRun suite_run_new(RunWriter *writer);
void suite_run_clear(SuiteRun *suite_run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SuiteRun, suite_run_clear)

/* These return false when the run was interrupted. */

/* Takes the job's next round by itself, after admitting it if need be. */
bool cell_run_next_round(SuiteRun *suite_run, CellRun *cell_run);

/* Only admits it: its skip or failed check is recorded, and ends it. */
bool cell_run_precheck(SuiteRun *suite_run, CellRun *cell_run);

/* For a round that the caller takes itself, at cell_run_round_context(): counts it and records it.
 */
bool cell_run_record_round(SuiteRun *suite_run, CellRun *cell_run, Round *round, double seconds);

RoundContext cell_run_round_context(const SuiteRun *suite_run, const CellRun *cell_run);
void round_context_clear(RoundContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RoundContext, round_context_clear)

/* One cell being measured: what is known of it so far, and how a round becomes its results. */
#pragma once

#include "kinds/executor.h"

typedef struct CellRun CellRun;
struct CellRun {
    const PlannedCell *planned;
    SamplingPlan sampling;
    guint rounds, rounds_done;
    bool is_prechecked, has_ended;
    double seconds_spent; /* on its rounds */
    double call_seconds;  /* of one call; 0 until measured */
    GPtrArray *throttled; /* the reasons of any of its rounds, interned */
    GHashTable *units;    /* metric -> the unit that it first came in */

    /* The cell whose check holds for this one, which may be itself; NULL when there is none. */
    const CellRun *checked_by;
    cJSON *check;        /* its own */
    char *check_failure; /* why its own check failed */
    char *output;        /* what that check printed */
};

CellRun *cell_run_new(const PlannedCell *planned);
void cell_run_free(CellRun *cell_run);

/* Why the job's output counts as wrong, or NULL. */
char *cell_run_check_failure(const CellRun *cell_run);

/* Leaves in `round->results` what is to be recorded: the samples, labelled and with the metrics
 * that follow from them, or one result that says why there are none. */
void cell_run_finish_round(CellRun *cell_run, Stages stages, Round *round);

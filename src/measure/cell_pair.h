/* One cell of two builds, measured pair after pair. */
#pragma once

#include "measure/suite_run.h"
#include "stats/verdict.h"

typedef struct {
    SuiteRun *suite_runs[2]; /* old and new */
    CellRun *cell_runs[2];   /* NULL for a build that lacks the cell */
    guint pairs;
    double seconds;                /* spent on them */
    const char *sequential_reason; /* why the two processes are not alive at once, or NULL */
} CellPair;

/* The job that names the cell. */
const CellRun *cell_pair_named_side(const CellPair *cell_pair);

/* Whether both sides may give another round; and whether either may. */
bool cell_pair_is_paired(const CellPair *cell_pair);
bool cell_pair_is_open(const CellPair *cell_pair);

/* Takes a pair of rounds, or a round of the only side that gives any. False when the run was
 * interrupted. */
bool cell_pair_advance(CellPair *cell_pair);

/* How many of its metrics may gate. */
guint cell_pair_count_gating(const CellPair *cell_pair);

/* Whether each of those has a verdict. The rule's direction is not used. */
bool cell_pair_has_verdict(const CellPair *cell_pair, const VerdictRule *rule);

void cell_pair_end(CellPair *cell_pair);

/* One cell of two builds, measured pair after pair. */
#pragma once

#include "measure/suite_run.h"
#include "stats/verdict.h"

typedef struct {
    Lane *lanes[2]; /* old and new */
    Job *jobs[2];   /* NULL for a build that lacks the cell */
    guint pairs;
    double seconds;    /* spent on them */
    const char *apart; /* why the two processes are not alive at once, or NULL */
} Bout;

/* The job that names the cell. */
const Job *bout_job(const Bout *bout);

/* Whether both sides may give another round; and whether either may. */
bool bout_is_paired(const Bout *bout);
bool bout_is_open(const Bout *bout);

/* Takes a pair of rounds, or a round of the only side that gives any. False when the run was
 * interrupted. */
bool bout_advance(Bout *bout);

/* How many of its metrics may gate. */
guint bout_count_gating(const Bout *bout);

/* Whether each of those has a verdict. The rule's direction is not used. */
bool bout_is_settled(const Bout *bout, const Rule *rule);

void bout_end(Bout *bout);

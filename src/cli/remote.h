/* What `run`, `continuous` and `collect` share when the measuring is another job's. */
#pragma once

#include "cli/options.h"
#include "work/batch.h"

#define REMOTE_OPTIONS "receipts slurm wait partition gpus constraint exclusive time-limit"

/* Refuses options that do not go with --slurm or --receipts, or that need the first. */
bool remote_check(const Options *options, GError **error);

/* Takes the batch, or NULL after an error. Prints its scripts for a dry run, and else submits them.
 */
bool remote_submit(Batch *batch, const Options *options, GError **error);

/* Collects, after a wait where that is asked for, and gives the exit status. */
int remote_collect(Project *project, const Options *options, bool is_quiet, GError **error);

/* With --receipts, writes the runs of the project's private store there, if it has any. */
bool remote_hand_over(const Project *project, const Options *options, GError **error);

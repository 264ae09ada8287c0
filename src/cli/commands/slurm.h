/* What `run`, `continuous` and `collect` share when the measuring is another job's. */
#pragma once

#include "cli/options/options.h"
#include "slurm/submit.h"

#define REMOTE_OPTIONS "receipts slurm wait partition gpus constraint exclusive time-limit"

/* Refuses options that do not go with --slurm or --receipts, or that need the first. */
bool remote_check(const Options *options, GError **error);

/* Prints the scripts for a dry run, and else submits them. */
bool remote_submit(const Batch *batch, const Options *options, GError **error);

/* Collects the tasks with these keys, or with NULL all, after a wait where that is asked for. It
 * gives the exit status. */
int remote_collect(Project *project, GHashTable *keys, const Options *options, bool is_quiet,
                   GError **error);

/* With --receipts, writes the runs of the project's private store there, if it has any. */
bool remote_hand_over(Project *project, const Options *options, GError **error);

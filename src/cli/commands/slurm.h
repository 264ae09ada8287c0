/* What `run`, `continuous` and `collect` share when the measuring is another job's. */
#pragma once

#include "cli/options/options.h"
#include "slurm/submit.h"

#define SLURM_OPTIONS "receipts slurm wait partition gpus constraint exclusive time-limit"

/* Refuses options that do not go with --slurm or --receipts, or that need the first. */
bool slurm_check_options(const Options *options, GError **error);

/* Prints the scripts for a dry run, and else submits them. */
bool slurm_submit_tasks(const SlurmSubmission *submission, const Options *options, GError **error);

/* Collects the tasks with these keys, or with NULL all, after a wait where that is asked for. It
 * gives the exit status. */
int slurm_collect_tasks(Project *project, GHashTable *keys, const Options *options, bool is_quiet,
                        GError **error);

/* With --receipts, writes the runs of the project's private store there, if it has any. */
bool write_task_receipts(Project *project, const Options *options, GError **error);

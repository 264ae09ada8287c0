/* What `run`, `continuous` and `collect` share when other jobs do the measuring. */
#pragma once

#include "cli/options/options.h"
#include "slurm/submit.h"

/* The options of a command that can be a job or submit jobs. */
#define SLURM_OPTIONS "receipts slurm wait partition gpus constraint exclusive time-limit"

/* Refuses the options that need --slurm without it, and those that do not go with --slurm or with
 * --receipts. */
bool slurm_check_options(const Options *options, GError **error);

/* Returns what the options ask of each task. It borrows from them. */
TaskRequest slurm_task_request(const Options *options);

/* For a command that names no revision, and so would measure the working tree if it ran here. */
void slurm_warn_of_uncommitted(Project *project);

/* Submits the tasks, or for --dry-run prints their scripts. */
bool slurm_submit_tasks(const SlurmSubmission *submission, const Options *options, GError **error);

/* Collects the tasks whose keys are in the set, or with NULL all tasks, and prints their state.
 * With --wait it first waits for them. Returns the exit status. */
int slurm_collect_tasks(Project *project, GHashTable *keys, const Options *options, GError **error);

/* Waits for the one task of a pairing, and collects it without a report. It is an error if the task
 * failed. */
bool slurm_collect_pairing(Project *project, const SlurmSubmission *submission, GError **error);

/* For --receipts, writes the runs of the project's temporary store to that file. */
bool write_task_receipts(Project *project, const Options *options, GError **error);

/* Runs Slurm's own commands: scontrol, sbatch and squeue. */
#pragma once

#include "base/common.h"

/* The jobs that bstore submits have this name, unless the config gives another. */
#define SLURM_JOB_NAME "bstore"

/* Returns the most tasks that one job array may have, or Slurm's default if the cluster does not
 * say. */
guint slurm_array_limit(void);

/* A job that has been submitted. It owns its texts. */
typedef struct {
    char *id;
    char *cluster; /* NULL for this host's own */
} SlurmJob;

void slurm_job_clear(SlurmJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SlurmJob, slurm_job_clear)

/* Submits the script at this path with these options, from its folder, and fills in `job`. */
bool slurm_submit(const char *script, GStrv options, SlurmJob *job, GError **error);

/* Returns those tasks of some jobs that Slurm still knows, as a table from an id such as "123_4" to
 * a state such as "PENDING". It forgets a task some minutes after its end. `jobs` has the ids of
 * the jobs, and `cluster` may be NULL. The error is ERROR_NO_ANSWER if squeue ran and failed. */
GHashTable *slurm_queue(const char *cluster, char *const *jobs, GError **error);

/* Runs Slurm's own commands: scontrol, sbatch and squeue. */
#pragma once

#include "base/common.h"

/* All jobs that bstore submits have this name. */
#define SLURM_JOB_NAME "bstore"

/* Returns the most tasks that one job array may have, or Slurm's default if the cluster does not
 * say. */
guint slurm_array_limit(void);

/* Submits the script at this path with these options, from its folder. Returns the job's id. */
char *slurm_submit(const char *script, GStrv options, GError **error);

/* Returns the tasks of bstore's jobs that have not ended, as a table from an id such as "123_4" to
 * a state such as "PENDING". */
GHashTable *slurm_queue(GError **error);

/* Slurm's own commands. */
#pragma once

#include "base/common.h"

#define SLURM_JOB_NAME "bstore"

/* The most tasks that an array may have; Slurm's default where the cluster does not say. */
guint slurm_array_limit(void);

/* Submits the script at this path from its folder, and returns the job's id. */
char *slurm_submit(const char *script, GError **error);

/* The tasks of jobs of our name that have not ended: "JOB_INDEX" -> its state, such as "PENDING".
 */
GHashTable *slurm_queue(GError **error);

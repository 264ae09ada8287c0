/* Which devices a Slurm job may use. Slurm sets a mask for a job that was given GPUs, and none at
 * all for one that was not. Unless the cluster confines devices, such a job then sees the cards
 * that other jobs are using. */
#pragma once

#include "host/exec_env.h"

/* A job sets this variable to 1 if no other job shares its node, and to 0 if one may. */
#define EXCLUSIVE_VARIABLE "BSTORE_EXCLUSIVE"

/* The variables of which any shows that a job was given GPUs, followed by NULL. */
extern const char *const ALLOCATION_VARIABLES[];

/* Whether the environment is that of a Slurm job that was given no GPU, and may share its node. */
bool allocation_lacks_gpus(const ExecEnv *env);

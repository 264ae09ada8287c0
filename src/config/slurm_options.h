/* The config's "slurm" section: what a task asks of the cluster, and on which hosts nothing may be
 * measured. */
#pragma once

#include "base/fields.h"

typedef struct {
    char *partition, *gpus, *constraint, *time_limit; /* as sbatch takes them; each may be NULL */
    bool exclusive;
    guint shards;      /* how many tasks share the suite; 0 means one */
    GStrv options;     /* further options for sbatch, or NULL */
    GStrv login_nodes; /* shell patterns of host names, or NULL */
} SlurmOptions;

FieldRead read_slurm_options;
void slurm_options_clear(SlurmOptions *options);

/* Replaces each setting that the command line has `given`. */
void slurm_options_override(SlurmOptions *options, const SlurmOptions *given);

/* Whether this host is one of the login nodes, and this process is not part of a job. */
bool slurm_is_login_node(const SlurmOptions *options);

/* Whether the settings ask for nodes that no other job shares. */
bool slurm_options_are_exclusive(const SlurmOptions *options);

/* Returns the settings as arguments for sbatch. */
GStrv slurm_options_arguments(const SlurmOptions *options);

/* The config's "slurm": what a task asks of the cluster, and where nothing may be measured. */
#pragma once

#include "base/fields.h"

typedef struct {
    char *partition, *gpus, *constraint, *time_limit; /* as sbatch takes them, or NULL */
    bool exclusive;
    guint shards;      /* 0 for the whole suite in one task */
    GStrv options;     /* further ones of sbatch, or NULL */
    GStrv login_nodes; /* patterns of host names, or NULL */
} SlurmOptions;

FieldRead read_slurm_options;
void slurm_options_clear(SlurmOptions *slurm_options);

/* Copies what the command line sets. */
void slurm_options_override(SlurmOptions *slurm_options, const SlurmOptions *given);

/* Whether this is a login node, and no job has started us here. */
bool slurm_options_forbids_measuring(const SlurmOptions *slurm_options);

/* As options of sbatch. */
GStrv slurm_options_arguments(const SlurmOptions *slurm_options);

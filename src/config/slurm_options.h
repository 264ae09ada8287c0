/* The config's "slurm": what a task asks of the cluster, and where nothing may be measured. */
#pragma once

#include "base/fields.h"

typedef struct {
    char *partition, *gpus, *constraint, *time_limit; /* as sbatch takes them, or NULL */
    bool exclusive;
    guint shards;      /* 0 for the whole suite in one task */
    GStrv options;     /* further ones of sbatch, or NULL */
    GStrv login_nodes; /* patterns of host names, or NULL */
} Cluster;

FieldRead read_cluster;
void cluster_clear(Cluster *cluster);

/* Copies what the command line sets. */
void cluster_override(Cluster *cluster, const Cluster *given);

/* Whether this is a login node, and no job has started us here. */
bool cluster_forbids_measuring(const Cluster *cluster);

/* As options of sbatch. */
GStrv cluster_options(const Cluster *cluster);

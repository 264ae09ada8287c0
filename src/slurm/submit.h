/* A run or a pairing as tasks for Slurm, and the scripts that carry them out. */
#pragma once

#include "measure/invocation.h"
#include "slurm/spool.h"

typedef struct {
    Project *project;
    Spool *spool;
    GPtrArray *tasks; /* private: those that are missing */
    guint present;    /* recorded, queued, or waiting to be collected */
    GHashTable *keys; /* of both kinds */
} Batch;

/* A task for each commit, environment and shard. `python` may be NULL. */
Batch *batch_of_run(Project *project, const Request *request, const char *python,
                    char *const *hashes, GError **error);

/* One task, which measures both commits. */
Batch *batch_of_pair(Project *project, const Request *request, const char *python,
                     char *const hashes[2], bool forgives_base, GError **error);

void batch_free(Batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

/* One for each array that the cluster's limit makes of it. */
GStrv batch_scripts(const Batch *batch, GError **error);

bool batch_submit(const Batch *batch, const Observer *observer, GError **error);

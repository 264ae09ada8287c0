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
} SlurmSubmission;

/* A task for each commit, environment and shard. `python` may be NULL. */
SlurmSubmission *submission_for_run(Project *project, const MeasureRequest *request,
                                    const char *python, char *const *hashes, GError **error);

/* One task, which measures both commits. */
SlurmSubmission *submission_for_pair(Project *project, const MeasureRequest *request,
                                     const char *python, char *const hashes[2],
                                     bool skip_if_no_baseline, GError **error);

void submission_free(SlurmSubmission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlurmSubmission, submission_free)

/* One for each array that the cluster's limit makes of it. */
GStrv submission_scripts(const SlurmSubmission *submission, GError **error);

bool submission_submit(const SlurmSubmission *submission, const Observer *observer, GError **error);

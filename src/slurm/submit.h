/* Splits a run or a pairing into tasks for Slurm, and submits those that are still missing. */
#pragma once

#include "model/run_facts.h"
#include "project/filter.h"
#include "slurm/spool.h"

/* What every task of a submission is to do. */
typedef struct {
    const Filter *filter; /* its machine and environments are passed on from here */
    GStrv options;        /* the rest of bstore's options, each as one word such as "--rounds=3" */
    bool is_paired; /* --paired is among those. A task has no store, so it is told its references */
    GStrv references; /* the revisions of --reference, or NULL */
    RunExtras extras; /* that the options ask for */
    const Observer *observer;
} TaskRequest;

typedef struct {
    Project *project;
    char *suite_digest;  /* from overlay_suite_digest() */
    GHashTable *commits; /* the set of the hashes that the missing tasks check out */
    Spool *spool;
    GPtrArray *tasks; /* NewTask: those that are missing */
    guint present;    /* how many others are recorded, queued, or waiting to be collected */
    GHashTable *keys; /* the set of the keys of all tasks, missing or not */
} SlurmSubmission;

/* Plans a task of `bstore run` for each commit, environment and shard. Like the next function, it
 * refuses to name the cluster after the submitting host, unless the config does so. */
SlurmSubmission *submission_for_run(Project *project, const TaskRequest *request,
                                    char *const *hashes, GError **error);

/* Plans one task of `bstore continuous`, which measures both commits. */
SlurmSubmission *submission_for_pair(Project *project, const TaskRequest *request,
                                     const char *old_hash, const char *new_hash, GError **error);

void submission_free(SlurmSubmission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SlurmSubmission, submission_free)

/* Returns the batch scripts, one for each job array. The cluster limits the size of an array. */
GStrv submission_scripts(const SlurmSubmission *submission, GError **error);

/* Submits those scripts, and records each task in the spool. */
bool submission_submit(const SlurmSubmission *submission, const Observer *observer, GError **error);

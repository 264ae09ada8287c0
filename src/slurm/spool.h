/* The spool is the folder .bstore/spool, through which Slurm's tasks report. Tasks never write to
 * the store, since file locks are unreliable on a cluster's file systems. Each task has a key, and
 * up to four files:
 *
 *   KEY.task       its title and Slurm's id for it, from its submission until it is collected
 *   KEY.jsonl      its receipts
 *   KEY.exit       its exit status; this stays if the task ended well with nothing to measure
 *   JOB_INDEX.log  what it printed
 */
#pragma once

#include "manage/import.h"

typedef enum { TASK_PENDING, TASK_RUNNING, TASK_DONE, TASK_FAILED } TaskState;
enum { TASK_STATE_COUNT = TASK_FAILED + 1 };
extern const char *const TASK_STATE_NAMES[];

/* A task that has been submitted, and not yet collected. */
typedef struct {
    char *key, *title;
    char *job; /* Slurm's id for it, such as "123_4" */
    char *log; /* the path of its log, which need not exist */
    TaskState state;
    char *cause;      /* why it failed, or NULL */
    bool has_broken;  /* it is done, but a cell or a build failed in it */
    bool was_stopped; /* by Slurm, which may have failed a cell, so its results are dropped */
} SlurmTask;

typedef struct {
    char *folder;
    GPtrArray *tasks; /* SlurmTask, in the order of their ids */
    guint counts[TASK_STATE_COUNT];
} Spool;

/* Reads the state of the tasks whose keys are in the set, or with NULL of all tasks. It asks Slurm
 * only if some task has not reported yet. */
Spool *spool_read(const Project *project, GHashTable *keys, GError **error);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Reads the spool again and again, until none of those tasks is pending or running, or the user
 * interrupts the wait. */
Spool *spool_await(const Project *project, GHashTable *keys, const Observer *observer,
                   GError **error);

/* Returns the set of the keys of the tasks that need not be submitted again. */
GHashTable *spool_covered(const Spool *spool);

/* Removes what an earlier try of a task has left. */
void spool_forget(const Spool *spool, const char *key);

/* Records that a task has been submitted, and has this id. */
bool spool_add_task(const Spool *spool, const char *key, const char *title, const char *job,
                    GError **error);

/* Imports the receipts of the tasks that have ended, and adds to `imported`. It removes the files
 * that are no longer needed, but leaves the logs of tasks in which something failed. */
bool spool_collect(const Spool *spool, Project *project, const Observer *observer,
                   ImportCounts *imported, GError **error);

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
#include "slurm/task.h"

typedef struct {
    char *folder;
    GPtrArray *tasks; /* SlurmTask, in the order of their ids */
    guint counts[TASK_STATE_COUNT];
} Spool;

/* Reads the state of the tasks whose keys are in the set, or with NULL of all tasks. It asks Slurm
 * only if some task is not done. If a task has left the queue without a report, it first waits a
 * while, since a shared file system may show files late. */
Spool *spool_read(const Project *project, GHashTable *keys, const Observer *observer,
                  GError **error);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* Reads the spool again and again, until none of those tasks is pending or running, or the user
 * interrupts the wait. It outlasts some minutes in which Slurm does not answer. */
Spool *spool_await(const Project *project, GHashTable *keys, const Observer *observer,
                   GError **error);

/* Returns the set of the keys of the tasks that need not be submitted again. */
GHashTable *spool_covered(const Spool *spool);

/* Removes what an earlier try of a task has left. */
void spool_forget(const Spool *spool, const char *key);

/* Removes the failed tasks, but not their logs. */
void spool_forget_failed(const Spool *spool);

/* Records a task that has been submitted. */
bool spool_put_task(const Spool *spool, const SlurmTask *task, GError **error);

/* Imports the receipts of the tasks that have ended, and adds to `imported`. It removes the files
 * that are no longer needed, but leaves the logs of tasks in which something failed. */
bool spool_collect(const Spool *spool, Project *project, const Observer *observer,
                   ImportCounts *imported, GError **error);

/* The folder through which Slurm's tasks report. A task has a key, and these files:
 *   KEY.task       its title and Slurm's id for it, from its submission until it is collected
 *   KEY.jsonl      its receipts
 *   KEY.exit       its exit status, which stays where it ended well with nothing to measure
 *   JOB_INDEX.log  what it printed */
#pragma once

#include "manage/import.h"

typedef enum { TASK_PENDING, TASK_RUNNING, TASK_DONE, TASK_FAILED } TaskState;
enum { TASK_STATE_COUNT = TASK_FAILED + 1 };
extern const char *const TASK_STATE_NAMES[];

typedef struct {
    char *key, *title, *job;
    char *log; /* a path, which need not exist */
    TaskState state;
    char *cause;      /* of a failure */
    bool has_broken;  /* it is done, and a cell or a build failed in it */
    bool was_stopped; /* by Slurm, whose signal may have failed a cell: its results do not count */
} SlurmTask;

typedef struct {
    char *folder;
    GPtrArray *tasks; /* SlurmTask, in the order of their jobs */
    guint counts[TASK_STATE_COUNT];
} Spool;

/* Of the tasks with these keys, or with NULL of all. It asks Slurm about those that have not
 * reported. */
Spool *spool_read(const Project *project, GHashTable *keys, GError **error);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

/* The same once no task is pending or running, or an interrupt has come. */
Spool *spool_await(const Project *project, GHashTable *keys, const Observer *observer,
                   GError **error);

/* The keys of the tasks that need not be submitted again. */
GHashTable *spool_covered(const Spool *spool);

/* Clears what an earlier try left; and notes a submission. */
void spool_forget(const Spool *spool, const char *key);
bool spool_note(const Spool *spool, const char *key, const char *title, const char *job,
                GError **error);

/* Imports the receipts of the tasks that have ended, and removes what has served. */
bool spool_collect(const Spool *spool, Project *project, const Observer *observer,
                   Imported *imported, GError **error);

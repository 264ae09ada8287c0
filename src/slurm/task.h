/* One of Slurm's tasks, and how its state follows from its files and from the queue. */
#pragma once

#include "base/common.h"

/* Each try of a task starts its log with this line. A requeued task may append to an earlier log.
 */
#define TASK_START_LINE "bstore: the task has started"

/* A task's exit file has its status, and then this line if the task wrote receipts. */
#define TASK_RECEIPTS_LINE "receipts"

typedef enum { TASK_PENDING, TASK_RUNNING, TASK_DONE, TASK_FAILED } TaskState;
enum { TASK_STATE_COUNT = TASK_FAILED + 1 };
extern const char *const TASK_STATE_NAMES[];

/* A task that has been submitted, and not yet collected. It owns its texts. */
typedef struct {
    char *key, *title;
    char *job;     /* Slurm's id for it, such as "123_4" */
    char *cluster; /* NULL for this host's own */
    char *log;     /* the path of its log, which need not exist */
    bool is_lost;  /* its report has been waited for in vain */

    /* slurm_task_decide() sets the rest. */
    TaskState state;
    char *cause;      /* why it failed, or NULL */
    bool has_broken;  /* it is done, but a cell or a build failed in it */
    bool was_stopped; /* by Slurm, which may have failed a cell, so its results are dropped */
    bool is_overdue;  /* it has failed only in that its report has not appeared yet */
} SlurmTask;

void slurm_task_free(SlurmTask *task);

/* In place of the exit status of a task whose report is not there, or not whole. */
enum { NO_STATUS = -1 };

/* Whether a task with this exit status has done its work. A gate that failed, and cells that did,
 * are results like any other. */
bool slurm_task_ended_well(int status);

/* Sets the state of a task from its exit status, its log, and its state in Slurm's queue. That is
 * NULL if Slurm has forgotten the task, or was not asked. */
void slurm_task_decide(SlurmTask *task, int status, const char *queue_state);

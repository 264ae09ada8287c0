#include "slurm/task.h"

#include "base/exit_status.h"
#include "base/text.h"
#include "host/files.h"

#include <string.h>

const char *const TASK_STATE_NAMES[] = {"pending", "running", "done", "failed", NULL};

/* Slurm's states of a task whose script came to its end, and of one that Slurm ended. */
static const char *const EXITED[] = {"COMPLETED", "FAILED", NULL};
static const char *const STOPPED[] = {"CANCELLED",     "TIMEOUT",   "NODE_FAIL", "PREEMPTED",
                                      "OUT_OF_MEMORY", "BOOT_FAIL", "DEADLINE",  NULL};

void slurm_task_free(SlurmTask *task) {
    g_free(task->key);
    g_free(task->title);
    g_free(task->job);
    g_free(task->cluster);
    g_free(task->log);
    g_free(task->cause);
    g_free(task);
}

bool slurm_task_ended_well(int status) {
    return status == EXIT_SUCCESS || status == EXIT_REGRESSED || status == EXIT_BROKEN;
}

/* Returns what the latest try has logged, or NULL if there is no log. */
static char *read_latest_log(const SlurmTask *task) {
    g_autofree char *log = files_read_trimmed(task->log);
    const char *start = log ? g_strrstr(log, TASK_START_LINE) : NULL;
    return g_strdup(start ? start : log);
}

static char *find_cause(const SlurmTask *task, const char *log, int status,
                        const char *queue_state) {
    if (!log && status == NO_STATUS)
        return g_strdup("it left the queue without starting");
    if (g_strcmp0(queue_state, "TIMEOUT") == 0 || (log && strstr(log, "DUE TO TIME LIMIT")))
        return g_strdup("it ran out of time");
    if (task->was_stopped)
        return g_strdup("it was cancelled");
    if (status == NO_STATUS)
        return g_strdup("it was killed");
    g_autofree char *line = text_last_line(log ? log : "");
    return g_strdup_printf("it exited with %d: %s", status, line);
}

void slurm_task_decide(SlurmTask *task, int status, const char *queue_state) {
    bool is_stopped = text_index(STOPPED, queue_state) >= 0;
    bool is_queued = queue_state && !is_stopped && text_index(EXITED, queue_state) < 0;
    g_autofree char *log = status != NO_STATUS || !is_queued ? read_latest_log(task) : NULL;
    task->was_stopped = log && strstr(log, " CANCELLED AT "); /* as Slurm writes there */
    if (slurm_task_ended_well(status) && !task->was_stopped)
        task->state = TASK_DONE;
    else if (is_queued)
        task->state = g_str_equal(queue_state, "PENDING") ? TASK_PENDING : TASK_RUNNING;
    else
        task->state = TASK_FAILED;

    bool has_failed = task->state == TASK_FAILED;
    text_replace(&task->cause, has_failed ? find_cause(task, log, status, queue_state) : NULL);
    task->has_broken = task->state == TASK_DONE && status == EXIT_BROKEN;
    task->is_overdue =
        has_failed && status == NO_STATUS && !task->was_stopped && !is_stopped && !task->is_lost;
}

#include "slurm/spool.h"

#include "base/exit_status.h"
#include "base/text.h"
#include "host/files.h"
#include "host/interrupt.h"
#include "slurm/commands.h"

#include <glib/gstdio.h>
#include <string.h>

const char *const TASK_STATE_NAMES[] = {"pending", "running", "done", "failed", NULL};

/* Slurm is asked after a second at first, and less and less often. */
enum { FIRST_PAUSE_MS = 1000, LONGEST_PAUSE_MS = 30000 };

static char *path_of(const Spool *spool, const char *name, const char *ending) {
    return g_strconcat(spool->folder, "/", name, ending, NULL);
}

static void slurm_task_free(SlurmTask *task) {
    g_free(task->key);
    g_free(task->title);
    g_free(task->job);
    g_free(task->log);
    g_free(task->cause);
    g_free(task);
}

void spool_free(Spool *spool) {
    g_free(spool->folder);
    g_ptr_array_unref(spool->tasks);
    g_free(spool);
}

/* In place of the exit status of a task that has not written one. */
enum { NO_STATUS = -1 };

static int read_exit(const Spool *spool, const char *key) {
    g_autofree char *path = path_of(spool, key, ".exit");
    g_autofree char *text = files_read_trimmed(path);
    guint64 status = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT8, &status, NULL) ? (int)status
                                                                                      : NO_STATUS;
}

/* A gate that failed, and cells that did, are results like any other. */
static bool is_good_end(int status) {
    return status == EXIT_SUCCESS || status == EXIT_REGRESSED || status == EXIT_BROKEN;
}

static char *find_cause(const SlurmTask *task, const char *log, int status) {
    if (!log)
        return g_strdup("it left the queue without starting");
    if (strstr(log, "DUE TO TIME LIMIT"))
        return g_strdup("it ran out of time");
    if (task->was_stopped)
        return g_strdup("it was cancelled");
    if (status == NO_STATUS)
        return g_strdup("it was killed");
    g_autofree char *line = text_last_line(log);
    return g_strdup_printf("it exited with %d: %s", status, line);
}

/* The queue is read before the files, so that a task that ends meanwhile is not taken for lost. */
static void read_state(SlurmTask *task, const Spool *spool, GHashTable *queue) {
    int status = read_exit(spool, task->key);
    const char *state = queue ? g_hash_table_lookup(queue, task->job) : NULL;
    g_autofree char *log = status != NO_STATUS || !state ? files_read_trimmed(task->log) : NULL;
    task->was_stopped = log && strstr(log, " CANCELLED AT "); /* as Slurm writes there */
    if (is_good_end(status) && !task->was_stopped)
        task->state = TASK_DONE;
    else if (state)
        task->state = g_str_equal(state, "PENDING") ? TASK_PENDING : TASK_RUNNING;
    else
        task->state = TASK_FAILED;
    task->cause = task->state == TASK_FAILED ? find_cause(task, log, status) : NULL;
    task->has_broken = task->state == TASK_DONE && status == EXIT_BROKEN;
}

static int order_tasks(gconstpointer a, gconstpointer b) {
    return strverscmp((*(const SlurmTask *const *)a)->job, (*(const SlurmTask *const *)b)->job);
}

static char *key_of(const char *name) {
    return g_strndup(name, strcspn(name, "."));
}

static void read_task(Spool *spool, const char *key) {
    g_autofree char *path = path_of(spool, key, ".task");
    g_autoptr(cJSON) note = json_read_file(path, path, NULL);
    const char *job = json_text(note, "job"), *title = json_text(note, "title");
    if (!job || !title) /* another bstore has just collected it */
        return;
    const SlurmTask task = {.key = g_strdup(key),
                            .title = g_strdup(title),
                            .job = g_strdup(job),
                            .log = path_of(spool, job, ".log")};
    g_ptr_array_add(spool->tasks, g_memdup2(&task, sizeof task));
}

Spool *spool_read(const Project *project, GHashTable *keys, GError **error) {
    g_autoptr(Spool) spool = g_new(Spool, 1);
    *spool = (Spool){.folder = project_state_path(project, "spool"),
                     .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)slurm_task_free)};
    g_auto(GStrv) names = files_list(spool->folder);
    for (char **name = names; *name; name++) {
        g_autofree char *key = key_of(*name);
        if (g_str_has_suffix(*name, ".task") && (!keys || g_hash_table_contains(keys, key)))
            read_task(spool, key);
    }
    g_ptr_array_sort(spool->tasks, order_tasks);
    g_autoptr(GHashTable) queue = NULL;
    EACH(SlurmTask, task, spool->tasks) {
        if (!queue && read_exit(spool, task->key) == NO_STATUS) {
            queue = slurm_queue(error);
            if (!queue)
                return NULL;
        }
        read_state(task, spool, queue);
        spool->counts[task->state]++;
    }
    return g_steal_pointer(&spool);
}

Spool *spool_await(const Project *project, GHashTable *keys, const Observer *observer,
                   GError **error) {
    guint said[TASK_STATE_COUNT] = {0};
    for (int pause = FIRST_PAUSE_MS;; pause = MIN(pause + pause / 8, LONGEST_PAUSE_MS)) {
        g_autoptr(Spool) spool = spool_read(project, keys, error);
        if (!spool)
            return NULL;

        const guint *counts = spool->counts;
        if (counts[TASK_PENDING] + counts[TASK_RUNNING] == 0 || interrupt_requested())
            return g_steal_pointer(&spool);
        if (memcmp(said, counts, sizeof said) != 0)
            observer->say("Tasks: %u done, %u failed, %u running, %u pending", counts[TASK_DONE],
                          counts[TASK_FAILED], counts[TASK_RUNNING], counts[TASK_PENDING]);
        memcpy(said, counts, sizeof said);
        g_poll(&(GPollFD){.fd = interrupt_descriptor(), .events = G_IO_IN}, 1, pause);
    }
}

GHashTable *spool_covered(const Spool *spool) {
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) names = files_list(spool->folder);
    for (char **name = names; *name; name++) {
        g_autofree char *key = key_of(*name);
        if (g_str_has_suffix(*name, ".exit") && is_good_end(read_exit(spool, key)))
            g_hash_table_add(keys, g_steal_pointer(&key));
    }
    EACH(const SlurmTask, task, spool->tasks)
        if (task->state == TASK_FAILED)
            g_hash_table_remove(keys, task->key);
        else
            g_hash_table_add(keys, g_strdup(task->key));
    return keys;
}

static void remove_file(const Spool *spool, const char *name, const char *ending) {
    g_autofree char *path = path_of(spool, name, ending);
    g_unlink(path);
}

void spool_forget(const Spool *spool, const char *key) {
    remove_file(spool, key, ".task");
    remove_file(spool, key, ".exit");
    remove_file(spool, key, ".jsonl");
}

bool spool_add_task(const Spool *spool, const char *key, const char *title, const char *job,
                    GError **error) {
    g_autoptr(cJSON) note = json_new_document();
    json_put_text(note, "title", title);
    json_put_text(note, "job", job);
    g_autofree char *path = path_of(spool, key, ".task"), *text = json_print(note);
    return files_write(path, text, error);
}

static bool collect_task(const Spool *spool, const SlurmTask *task, Project *project,
                         const Observer *observer, ImportCounts *imported, GError **error) {
    g_autofree char *receipts = path_of(spool, task->key, ".jsonl");
    bool has_runs = !task->was_stopped && g_file_test(receipts, G_FILE_TEST_EXISTS);
    guint refused_before = imported->refused;
    if (has_runs && !import_paths(project, (char *[]){receipts, NULL}, NULL, &(ImportOverrides){0},
                                  observer, imported, error))
        return false;
    if (imported->refused > refused_before)
        return true; /* the files stay, so that nothing is lost */

    /* Where the store got no run, only the exit status shows that the task need not run again. */
    if (task->state == TASK_DONE && has_runs)
        spool_forget(spool, task->key);
    else if (task->state == TASK_DONE)
        remove_file(spool, task->key, ".task");
    if (task->state == TASK_DONE && !task->has_broken)
        g_unlink(task->log);
    g_unlink(receipts);
    return true;
}

bool spool_collect(const Spool *spool, Project *project, const Observer *observer,
                   ImportCounts *imported, GError **error) {
    EACH(const SlurmTask, task, spool->tasks) {
        bool has_ended = task->state == TASK_DONE || task->state == TASK_FAILED;
        if (has_ended && !collect_task(spool, task, project, observer, imported, error))
            return false;
    }
    return true;
}

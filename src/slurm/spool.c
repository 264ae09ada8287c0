#include "slurm/spool.h"

#include "base/clock.h"
#include "base/text.h"
#include "host/files.h"
#include "host/interrupt.h"
#include "slurm/commands.h"

#include <glib/gstdio.h>
#include <string.h>

/* Slurm is asked after a second at first, and less and less often. */
enum { FIRST_PAUSE_MS = 1000, LONGEST_PAUSE_MS = 30000 };

/* How long a report may be late. By default, NFS trusts what it knows of a folder for that long. */
static const double GRACE_SECONDS = 30;

/* How long a wait outlasts a controller that does not answer, as while it restarts. */
static const double MAX_SILENT_SECONDS = 300;

static char *path_of(const Spool *spool, const char *name, const char *ending) {
    return g_strconcat(spool->folder, "/", name, ending, NULL);
}

void spool_free(Spool *spool) {
    g_free(spool->folder);
    g_ptr_array_unref(spool->tasks);
    g_free(spool);
}

/* The receipts may show later than the exit file, and the report is whole only with them. */
static int read_exit(const Spool *spool, const char *key) {
    g_autofree char *path = path_of(spool, key, ".exit"), *receipts = path_of(spool, key, ".jsonl");
    g_autofree char *text = files_read_trimmed(path);
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", 2);
    guint64 status = 0;
    if (!lines[0] || !g_ascii_string_to_unsigned(lines[0], 10, 0, G_MAXUINT8, &status, NULL))
        return NO_STATUS;
    bool lacks_receipts =
        g_strcmp0(lines[1], TASK_RECEIPTS_LINE) == 0 && !g_file_test(receipts, G_FILE_TEST_EXISTS);
    return lacks_receipts && slurm_task_ended_well((int)status) ? NO_STATUS : (int)status;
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
                            .cluster = g_strdup(json_text(note, "cluster")),
                            .is_lost = json_flag(note, "lost"),
                            .log = path_of(spool, job, ".log")};
    g_ptr_array_add(spool->tasks, g_memdup2(&task, sizeof task));
}

static Spool *read_tasks(const Project *project, GHashTable *keys) {
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){.folder = project_state_path(project, "spool"),
                     .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)slurm_task_free)};
    g_auto(GStrv) names = files_list(spool->folder);
    for (char **name = names; *name; name++) {
        g_autofree char *key = key_of(*name);
        if (g_str_has_suffix(*name, ".task") && (!keys || g_hash_table_contains(keys, key)))
            read_task(spool, key);
    }
    g_ptr_array_sort(spool->tasks, order_tasks);
    return spool;
}

/* Returns the ids of the job arrays of some tasks, which are in the order of their own ids. */
static GStrv jobs_of(const GPtrArray *tasks) {
    g_autoptr(GStrvBuilder) jobs = g_strv_builder_new();
    g_autofree char *previous = NULL;
    EACH(const SlurmTask, task, tasks) {
        char *job = g_strndup(task->job, strcspn(task->job, "_"));
        if (g_strcmp0(job, previous) != 0)
            g_strv_builder_add(jobs, job);
        text_replace(&previous, job);
    }
    return g_strv_builder_end(jobs);
}

/* Decides some tasks of one cluster. The queue is read before the files, so that a task that ends
 * meanwhile is not taken for lost. Tasks that have all reported do not need it, except to tell that
 * they have been requeued. */
static bool decide_with_queue(const Spool *spool, const GPtrArray *tasks, GError **error) {
    bool have_reported = true;
    EACH(const SlurmTask, task, tasks)
        have_reported &= task->is_lost || read_exit(spool, task->key) != NO_STATUS;
    const SlurmTask *first = tasks->pdata[0];
    g_auto(GStrv) jobs = jobs_of(tasks);
    g_autoptr(GHashTable) queue = slurm_queue(first->cluster, jobs, have_reported ? NULL : error);
    if (!queue && !have_reported)
        return false;
    EACH(SlurmTask, task, tasks)
        slurm_task_decide(task, read_exit(spool, task->key),
                          queue ? g_hash_table_lookup(queue, task->job) : NULL);
    return true;
}

static bool decide_tasks(Spool *spool, GError **error) {
    g_autoptr(GHashTable) by_cluster =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH(SlurmTask, task, spool->tasks) {
        slurm_task_decide(task, read_exit(spool, task->key), "PENDING");
        if (task->state == TASK_DONE)
            continue;
        char *cluster = task->cluster ? task->cluster : "";
        if (!g_hash_table_contains(by_cluster, cluster))
            g_hash_table_insert(by_cluster, cluster, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_cluster, cluster), task);
    }
    g_autoptr(GList) clusters = g_hash_table_get_values(by_cluster);
    for (const GList *link = clusters; link; link = link->next)
        if (!decide_with_queue(spool, link->data, error))
            return false;
    return true;
}

/* Ends early if the user interrupts it. */
static void pause_for(int milliseconds) {
    g_poll(&(GPollFD){.fd = interrupt_descriptor(), .events = G_IO_IN}, 1, milliseconds);
}

/* Returns how many tasks are still overdue. */
static guint look_for_reports(const Spool *spool) {
    g_strfreev(files_list(spool->folder)); /* which makes NFS ask its server */
    guint overdue = 0;
    EACH(SlurmTask, task, spool->tasks) {
        if (task->is_overdue)
            slurm_task_decide(task, read_exit(spool, task->key), NULL);
        overdue += task->is_overdue;
    }
    return overdue;
}

/* A task is waited for only once. If its note cannot be written, that is merely done again. */
static void await_overdue_reports(const Spool *spool, const Observer *observer) {
    guint overdue = look_for_reports(spool);
    if (overdue > 0)
        observer->say("%u task%s left the queue without a report. Waiting up to %g s, in case the "
                      "file system is slow.",
                      overdue, text_plural(overdue), GRACE_SECONDS);
    double deadline = clock_seconds() + GRACE_SECONDS;
    while (overdue > 0 && clock_seconds() < deadline) {
        pause_for(FIRST_PAUSE_MS);
        if (interrupt_requested())
            return;
        overdue = look_for_reports(spool);
    }
    EACH(SlurmTask, task, spool->tasks) {
        g_autofree char *note = path_of(spool, task->key, ".task");
        task->is_lost |= task->is_overdue;
        if (task->is_overdue && g_file_test(note, G_FILE_TEST_EXISTS))
            spool_put_task(spool, task, NULL);
    }
}

Spool *spool_read(const Project *project, GHashTable *keys, const Observer *observer,
                  GError **error) {
    g_autoptr(Spool) spool = read_tasks(project, keys);
    if (!decide_tasks(spool, error))
        return NULL;
    await_overdue_reports(spool, observer);
    EACH(const SlurmTask, task, spool->tasks)
        spool->counts[task->state]++;
    return g_steal_pointer(&spool);
}

static int next_pause(int pause) {
    return MIN(pause + pause / 8, LONGEST_PAUSE_MS);
}

static Spool *read_patiently(const Project *project, GHashTable *keys, const Observer *observer,
                             GError **error) {
    double deadline = clock_seconds() + MAX_SILENT_SECONDS;
    for (int pause = FIRST_PAUSE_MS;; pause = next_pause(pause)) {
        g_autoptr(GError) cause = NULL;
        Spool *spool = spool_read(project, keys, observer, &cause);
        if (spool)
            return spool;
        if (!error_has_code(cause, ERROR_NO_ANSWER) || clock_seconds() > deadline ||
            interrupt_requested()) {
            g_prefix_error(&cause,
                           "the tasks go on, and `bstore collect` adds their results, but ");
            error_propagate(error, &cause);
            return NULL;
        }
        if (pause == FIRST_PAUSE_MS)
            observer->warn("%s; trying again for up to %g s", cause->message, MAX_SILENT_SECONDS);
        pause_for(pause);
    }
}

Spool *spool_await(const Project *project, GHashTable *keys, const Observer *observer,
                   GError **error) {
    guint said[TASK_STATE_COUNT] = {0};
    for (int pause = FIRST_PAUSE_MS;; pause = next_pause(pause)) {
        g_autoptr(Spool) spool = read_patiently(project, keys, observer, error);
        if (!spool)
            return NULL;

        const guint *counts = spool->counts;
        if (counts[TASK_PENDING] + counts[TASK_RUNNING] == 0 || interrupt_requested())
            return g_steal_pointer(&spool);
        if (memcmp(said, counts, sizeof said) != 0)
            observer->say("Tasks: %u done, %u failed, %u running, %u pending", counts[TASK_DONE],
                          counts[TASK_FAILED], counts[TASK_RUNNING], counts[TASK_PENDING]);
        memcpy(said, counts, sizeof said);
        pause_for(pause);
    }
}

GHashTable *spool_covered(const Spool *spool) {
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) names = files_list(spool->folder);
    for (char **name = names; *name; name++) {
        g_autofree char *key = key_of(*name);
        if (g_str_has_suffix(*name, ".exit") && slurm_task_ended_well(read_exit(spool, key)))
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

void spool_forget_failed(const Spool *spool) {
    EACH(const SlurmTask, task, spool->tasks) {
        if (task->state != TASK_FAILED)
            continue;
        remove_file(spool, task->key, ".task");
        remove_file(spool, task->key, ".exit");
    }
}

bool spool_put_task(const Spool *spool, const SlurmTask *task, GError **error) {
    g_autoptr(cJSON) note = json_new_document();
    json_put_text(note, "title", task->title);
    json_put_text(note, "job", task->job);
    json_put_text(note, "cluster", task->cluster);
    json_put_flag(note, "lost", task->is_lost);
    g_autofree char *path = path_of(spool, task->key, ".task"), *text = json_print(note);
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

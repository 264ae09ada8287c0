#include "slurm/submit.h"

#include "base/sha256.h"
#include "base/text.h"
#include "host/files.h"
#include "host/worktree.h"
#include "measure/already_recorded.h"
#include "measure/references.h"
#include "slurm/batch_script.h"
#include "slurm/commands.h"
#include "suite/overlay.h"
#include "suite/suite.h"

#include <glib/gstdio.h>

enum { KEY_DIGITS = 20 };

static void new_task_free(NewTask *task) {
    g_free(task->key);
    g_free(task->title);
    g_free(task->arguments);
    g_free(task);
}

void submission_free(SlurmSubmission *submission) {
    g_free(submission->suite_digest);
    g_hash_table_unref(submission->commits);
    spool_free(submission->spool);
    g_ptr_array_unref(submission->tasks);
    g_hash_table_unref(submission->keys);
    g_free(submission);
}

/* ---- Planning the tasks ---- */

static SlurmSubmission *submission_new(Project *project, const char *machine,
                                       const Observer *observer, GError **error) {
    if (g_str_equal(machine, g_get_host_name()) &&
        g_strcmp0(machine, project->config->machine) != 0) {
        error_set(error,
                  "results from a cluster need one name for its nodes; give --machine NAME, or set "
                  "\"machine\" in %s",
                  project->config->origin);
        return NULL;
    }
    g_autoptr(Spool) spool = spool_read(project, NULL, observer, error);
    if (!spool)
        return NULL;
    GStatBuf store;
    bool has_store = g_stat(project->store_path, &store) == 0 && store.st_size > 0;
    if (has_store && !project_open_store(project, STORE_READ, error))
        return NULL;

    SlurmSubmission *submission = g_new(SlurmSubmission, 1);
    *submission = (SlurmSubmission){
        .project = project,
        .suite_digest = overlay_suite_digest(project->config),
        .commits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .spool = g_steal_pointer(&spool),
        .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)new_task_free),
        .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return submission;
}

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
    g_autofree char *option = g_strconcat("--", name, "=", value, NULL);
    g_strv_builder_add(words, option);
}

/* Returns a task that runs bstore with these words. */
static NewTask *make_task(const Config *config, GStrvBuilder *words, const char *title) {
    g_auto(GStrv) argv = g_strv_builder_end(words);
    char *arguments = text_command_line((const char *const *)argv);
    g_autofree char *identity = g_strconcat(config->sha256, arguments, NULL);
    g_autofree char *digest = sha256_of_text(identity);

    NewTask *task = g_new(NewTask, 1);
    *task = (NewTask){
        .key = g_strndup(digest, KEY_DIGITS), .title = g_strdup(title), .arguments = arguments};
    return task;
}

/* Takes the task, and returns whether it is missing. `covered` is from spool_covered(). */
static bool add_task(SlurmSubmission *submission, NewTask *task, GHashTable *covered,
                     bool is_recorded) {
    g_hash_table_add(submission->keys, g_strdup(task->key));
    if (is_recorded || g_hash_table_contains(covered, task->key)) {
        submission->present++;
        new_task_free(task);
        return false;
    }
    g_ptr_array_add(submission->tasks, task);
    return true;
}

static void add_commit(SlurmSubmission *submission, const char *hash) {
    g_hash_table_add(submission->commits, g_strdup(hash));
}

static NewTask *make_run_task(const Config *config, const TaskRequest *request, const char *hash,
                              const Context *context, Shard shard) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "run", hash, NULL);
    add_option(words, "machine", context->machine);
    g_strv_builder_addv(words, (const char **)request->options);
    add_option(words, "environment", context->environment);

    g_autofree char *commit = commit_abbreviate(hash);
    g_autoptr(GString) title = g_string_new(commit);
    g_string_append_printf(title, ", environment %s", context->environment);
    if (shard.count > 1) {
        g_autofree char *part = g_strdup_printf("%u/%u", shard.number, shard.count);
        add_option(words, "shard", part);
        g_string_append_printf(title, ", shard %s", part);
    }
    return make_task(config, words, title->str);
}

/* Returns whether any of the tasks is missing. */
static bool add_shards(SlurmSubmission *submission, const TaskRequest *request, const char *hash,
                       const Context *context, GHashTable *covered) {
    Project *project = submission->project;
    guint count = MAX(project->config->slurm_options.shards, 1);
    bool has_task = false;
    for (guint number = 1; number <= count; number++) {
        Filter filter = *request->filter;
        filter.shard = (Shard){.number = number, .count = count};
        const CommitRequest commit = {
            .project = project,
            .hash = hash,
            .context = context,
            .filter = &filter,
            .definition = {.config = project->config->sha256, .suite = submission->suite_digest},
            .needs_pairing = request->is_paired,
            .extras = {.counts = request->extras.counts || project->config->count,
                       .profiles = request->extras.profiles}};
        g_autoptr(RecordedCommit) recorded = recorded_commit_load(&commit);
        has_task |= add_task(submission,
                             make_run_task(project->config, request, hash, context, filter.shard),
                             covered, recorded_commit_is_complete(recorded));
    }
    if (has_task)
        add_commit(submission, hash);
    return has_task;
}

static void add_paired_shards(SlurmSubmission *submission, const TaskRequest *request,
                              ReferenceChooser *chooser, const PairedCommit *commit,
                              GHashTable *covered) {
    g_auto(GStrv) references = reference_chooser_choose(chooser, commit);
    reference_chooser_assume(chooser, commit, references);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)request->options);
    for (char **reference = references; *reference; reference++)
        add_option(words, "reference", *reference);

    g_auto(GStrv) options = g_strv_builder_end(words);
    TaskRequest own = *request;
    own.options = options;
    if (add_shards(submission, &own, commit->hash, commit->context, covered))
        for (char **reference = references; *reference; reference++)
            add_commit(submission, *reference);
}

SlurmSubmission *submission_for_run(Project *project, const TaskRequest *request,
                                    char *const *hashes, GError **error) {
    g_autoptr(GPtrArray) environments = suite_environments(project->config, request->filter, error);
    if (!environments)
        return NULL;
    g_autoptr(ReferenceChooser) chooser =
        reference_chooser_new(project, request->references, error);
    if (!chooser)
        return NULL;
    g_autofree char *machine = project_machine(project, request->filter->machine);
    SlurmSubmission *submission = submission_new(project, machine, request->observer, error);
    if (!submission)
        return NULL;

    g_autoptr(GHashTable) covered = spool_covered(submission->spool);
    for (char *const *hash = hashes; *hash; hash++) {
        EACH(const Environment, environment, environments) {
            const Context context = {
                .machine = machine, .device = NO_DEVICE, .environment = environment->name};
            const PairedCommit commit = {
                .hash = *hash, .earlier = hash > hashes ? hash[-1] : NULL, .context = &context};
            if (request->is_paired)
                add_paired_shards(submission, request, chooser, &commit, covered);
            else
                add_shards(submission, request, *hash, &context, covered);
        }
    }
    return submission;
}

SlurmSubmission *submission_for_pair(Project *project, const TaskRequest *request,
                                     const char *old_hash, const char *new_hash, GError **error) {
    g_autofree char *machine = project_machine(project, request->filter->machine);
    SlurmSubmission *submission = submission_new(project, machine, request->observer, error);
    if (!submission)
        return NULL;

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "continuous", old_hash, new_hash, NULL);
    add_option(words, "machine", machine);
    g_strv_builder_addv(words, (const char **)request->options);
    for (char **name = request->filter->environments; name && *name; name++)
        add_option(words, "environment", *name);
    g_autofree char *title = g_strdup_printf("%.7s paired with %.7s", new_hash, old_hash);
    g_autoptr(GHashTable) covered = spool_covered(submission->spool);
    if (add_task(submission, make_task(project->config, words, title), covered, false)) {
        add_commit(submission, old_hash);
        add_commit(submission, new_hash);
    }
    return submission;
}

/* ---- Submitting them ---- */

/* The tasks of one job, which it borrows from the submission. */
typedef struct {
    NewTask *const *tasks;
    guint count;
} JobArray;

static GPtrArray *split_into_arrays(const SlurmSubmission *submission) {
    GPtrArray *arrays = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *tasks = submission->tasks;
    guint limit = slurm_array_limit();
    for (guint first = 0; first < tasks->len; first += limit) {
        JobArray *array = g_new(JobArray, 1);
        *array = (JobArray){.tasks = (NewTask *const *)tasks->pdata + first,
                            .count = MIN(limit, tasks->len - first)};
        g_ptr_array_add(arrays, array);
    }
    return arrays;
}

static char *script_for(const SlurmSubmission *submission, const JobArray *array, GError **error) {
    return batch_script(submission->project->config, submission->spool->folder, array->tasks,
                        array->count, error);
}

GStrv submission_scripts(const SlurmSubmission *submission, GError **error) {
    g_autoptr(GPtrArray) arrays = split_into_arrays(submission);
    g_autoptr(GStrvBuilder) scripts = g_strv_builder_new();
    EACH(const JobArray, array, arrays) {
        g_autofree char *script = script_for(submission, array, error);
        if (!script)
            return NULL;
        g_strv_builder_add(scripts, script);
    }
    return g_strv_builder_end(scripts);
}

static bool submit_array(const SlurmSubmission *submission, const JobArray *array,
                         const Observer *observer, GError **error) {
    const Spool *spool = submission->spool;
    g_autofree char *script = script_for(submission, array, error);
    g_autofree char *path = g_strdup_printf("%s/%s.sh", spool->folder, array->tasks[0]->key);
    if (!script || !files_write(path, script, error))
        return false;
    for (guint i = 0; i < array->count; i++)
        spool_forget(spool, array->tasks[i]->key);
    g_auto(GStrv) options =
        batch_script_options(submission->project->config, spool->folder, array->count);
    g_auto(SlurmJob) job = {0};
    bool is_submitted = slurm_submit(path, options, &job, error);
    g_unlink(path);
    if (!is_submitted)
        return false;

    for (guint i = 0; i < array->count; i++) {
        g_autofree char *id = g_strdup_printf("%s_%u", job.id, i);
        const SlurmTask task = {.key = array->tasks[i]->key,
                                .title = array->tasks[i]->title,
                                .job = id,
                                .cluster = job.cluster};
        if (!spool_put_task(spool, &task, error))
            return false;
    }
    observer->say("Submitted job %s, with %u task%s.", job.id, array->count,
                  text_plural(array->count));
    return true;
}

bool submission_submit(const SlurmSubmission *submission, const Observer *observer,
                       GError **error) {
    g_autofree char **commits = (char **)g_hash_table_get_keys_as_array(submission->commits, NULL);
    if (!worktree_prefetch(project_repository_folder(submission->project), commits, error))
        return false;
    g_autoptr(GPtrArray) arrays = split_into_arrays(submission);
    EACH(const JobArray, array, arrays)
        if (!submit_array(submission, array, observer, error))
            return false;
    return true;
}

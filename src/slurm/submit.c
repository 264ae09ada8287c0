#include "slurm/submit.h"

#include "base/text.h"
#include "host/files.h"
#include "slurm/commands.h"
#include "workflow/run.h"

#include <glib/gstdio.h>
#include <string.h>

enum { KEY_DIGITS = 20 };

typedef struct {
    char *key, *title;
    char *line; /* bstore's arguments, quoted for the shell */
} NewTask;

static void task_free(NewTask *task) {
    g_free(task->key);
    g_free(task->title);
    g_free(task->line);
    g_free(task);
}

void submission_free(SlurmSubmission *submission) {
    g_clear_pointer(&submission->spool, spool_free);
    g_ptr_array_unref(submission->tasks);
    g_hash_table_unref(submission->keys);
    g_free(submission);
}

/* ---- Tasks ---- */

static void add_option(GString *line, const char *name, const char *value) {
    g_autofree char *option = g_strconcat("--", name, "=", value, NULL),
                    *quoted = text_command_line((const char *[]){option, NULL});
    if (value)
        g_string_append_printf(line, " %s", quoted);
}

static void add_each(GString *line, const char *name, char *const *values) {
    for (; values && *values; values++)
        add_option(line, name, *values);
}

static void add_number(GString *line, const char *name, double number, double usual) {
    if (number == usual)
        return;
    g_string_append_printf(line, " --%s=", name);
    text_append_number(line, number);
}

/* What every task of a request is told. */
static GString *shared_options(const MeasureRequest *request, const char *machine,
                               const char *python) {
    const Filter *filter = &request->selection->filter;
    const MeasureSettings *settings = request->settings;
    GString *line = g_string_new(NULL);
    add_option(line, "machine", machine);
    add_option(line, "python", python);
    add_each(line, "device", filter->devices);
    add_each(line, "param", filter->params);
    for (guint i = 0; filter->benches && i < filter->benches->len; i++)
        add_option(line, "bench", g_regex_get_pattern(filter->benches->pdata[i]));
    add_number(line, "rounds", settings->rounds, 0);
    add_number(line, "pairs", settings->pairs, 0);
    add_number(line, "repeat", settings->repeat, 0);
    add_number(line, "budget", settings->budget, DEFAULT_BUDGET);
    add_option(line, "stages",
               settings->stages != STAGES_OFF ? STAGES_NAMES[settings->stages] : NULL);
    g_string_append(line, filter->smoke ? " --smoke" : "");
    g_string_append(line, settings->check_all ? " --check-all" : "");
    return g_string_append(line, settings->record_unqualified ? " --record-unqualified" : "");
}

/* Takes the texts. */
static void add_task(SlurmSubmission *submission, GHashTable *covered, bool is_recorded,
                     char *title, char *line) {
    g_autofree char *identity = g_strconcat(submission->project->config->sha256, line, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    NewTask *task = g_new(NewTask, 1);
    *task = (NewTask){.key = g_strndup(digest, KEY_DIGITS), .title = title, .line = line};
    g_hash_table_add(submission->keys, g_strdup(task->key));
    if (is_recorded || g_hash_table_contains(covered, task->key)) {
        submission->present++;
        task_free(task);
    } else {
        g_ptr_array_add(submission->tasks, task);
    }
}

static SlurmSubmission *submission_new(Project *project, const char *machine, GError **error) {
    if (g_str_equal(machine, g_get_host_name()) &&
        g_strcmp0(machine, project->config->machine) != 0) {
        error_set(error,
                  "results from a cluster need one name for its nodes; give --machine NAME, or set "
                  "\"machine\" in %s",
                  project->config->origin);
        return NULL;
    }
    g_autoptr(SlurmSubmission) submission = g_new(SlurmSubmission, 1);
    *submission =
        (SlurmSubmission){.project = project,
                          .spool = spool_read(project, NULL, error),
                          .tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free),
                          .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    GStatBuf store;
    bool has_store = g_stat(project->store_path, &store) == 0 && store.st_size > 0;
    return submission->spool && (!has_store || project_open_store(project, STORE_READ, error))
               ? g_steal_pointer(&submission)
               : NULL;
}

static void add_shards(SlurmSubmission *submission, GHashTable *covered, const char *hash,
                       const Context *context, Filter filter, const char *options) {
    g_autofree char *commit = commit_abbreviate(hash);
    guint count = MAX(submission->project->config->slurm_options.shards, 1);
    for (filter.shard = (Shard){.number = 1, .count = count}; filter.shard.number <= count;
         filter.shard.number++) {
        g_autofree char *shard = g_strdup_printf("%u/%u", filter.shard.number, count);
        GString *line = g_string_new(NULL);
        g_string_printf(line, "run %s%s", hash, options);
        add_option(line, "environment", context->environment);
        add_option(line, "shard", count > 1 ? shard : NULL);
        add_task(submission, covered,
                 measure_is_recorded(submission->project->store, hash, context, &filter),
                 g_strconcat(commit, ", environment ", context->environment,
                             count > 1 ? ", shard " : NULL, shard, NULL),
                 g_string_free(line, FALSE));
    }
}

SlurmSubmission *submission_for_run(Project *project, const MeasureRequest *request,
                                    const char *python, char *const *hashes, GError **error) {
    const Filter *filter = &request->selection->filter;
    g_autofree char *machine = project_machine(project, filter->machine);
    g_autoptr(GPtrArray) environments = suite_environments(project->config, filter, error);
    SlurmSubmission *submission = environments ? submission_new(project, machine, error) : NULL;
    if (!submission)
        return NULL;
    g_autoptr(GHashTable) covered = spool_covered(submission->spool);
    g_autoptr(GString) options = shared_options(request, machine, python);
    for (; *hashes; hashes++)
        EACH(const Environment, environment, environments)
            add_shards(submission, covered, *hashes,
                       &(Context){.machine = machine,
                                  .device = NO_DEVICE,
                                  .environment = environment->name},
                       *filter, options->str);
    return submission;
}

SlurmSubmission *submission_for_pair(Project *project, const MeasureRequest *request,
                                     const char *python, char *const hashes[2],
                                     bool skip_if_no_baseline, GError **error) {
    g_autofree char *machine = project_machine(project, request->selection->filter.machine);
    SlurmSubmission *submission = submission_new(project, machine, error);
    if (!submission)
        return NULL;
    g_autoptr(GHashTable) covered = spool_covered(submission->spool);
    g_autoptr(GString) options = shared_options(request, machine, python);
    add_each(options, "environment", request->selection->filter.environments);
    add_number(options, "threshold", project->config->threshold_pct, -1);
    g_string_append(options, skip_if_no_baseline ? " --skip-if-no-baseline" : "");
    add_task(submission, covered, false,
             g_strdup_printf("%.7s paired with %.7s", hashes[1], hashes[0]),
             g_strdup_printf("continuous %s %s%s", hashes[0], hashes[1], options->str));
    return submission;
}

/* ---- Scripts ---- */

/* sbatch reads these lines itself: it knows quotes, and no shell sees them. */
static bool append_directives(GString *script, const SlurmOptions *slurm_options, GError **error) {
    g_auto(GStrv) options = slurm_options_arguments(slurm_options);
    for (char **option = options; *option; option++) {
        if (!g_regex_match_simple("^--[^\"\\\\[:cntrl:]]+\\z", *option, 0, 0))
            return error_set(error,
                             "cannot pass %s to sbatch; write it as --NAME=VALUE, without double "
                             "quotes, backslashes or line breaks",
                             *option);
        g_string_append_printf(script, "#SBATCH \"%s\"\n", *option);
    }
    return true;
}

/* Takes the value. */
static void append_variable(GString *script, const char *name, char *value) {
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(script, "%s=%s\n", name, quoted);
    g_free(value);
}

static char *make_script(const SlurmSubmission *submission, guint first, guint count,
                         GError **error) {
    const Config *config = submission->project->config;
    g_autoptr(GString) script = g_string_new("#!/bin/sh\n#SBATCH --job-name=" SLURM_JOB_NAME
                                             "\n#SBATCH --output=%A_%a.log\n");
    g_string_append_printf(script, "#SBATCH --array=0-%u\n", count - 1);
    if (!append_directives(script, &config->slurm_options, error))
        return NULL;
    append_variable(script, "bstore", g_file_read_link("/proc/self/exe", NULL));
    append_variable(script, "folder", g_get_current_dir());
    append_variable(script, "config", g_canonicalize_filename(config->origin, NULL));
    append_variable(script, "spool", g_canonicalize_filename(submission->spool->folder, NULL));
    g_string_append(
        script,
        "\ntask() {\n"
        "    key=$1\n"
        "    shift\n"
        "    cd \"$folder\" && \"$bstore\" \"$@\" --config=\"$config\" "
        "--receipts=\"$spool/$key.jsonl\"\n"
        "    status=$?\n"
        "    echo $status >\"$spool/$key.part\" && mv \"$spool/$key.part\" \"$spool/$key.exit\"\n"
        "    exit $status\n"
        "}\n\ncase $SLURM_ARRAY_TASK_ID in\n");
    for (guint i = 0; i < count; i++) {
        const NewTask *task = submission->tasks->pdata[first + i];
        g_string_append_printf(script, "%u) task %s %s ;;\n", i, task->key, task->line);
    }
    return g_strconcat(script->str, "esac\n", NULL);
}

GStrv submission_scripts(const SlurmSubmission *submission, GError **error) {
    g_autoptr(GStrvBuilder) scripts = g_strv_builder_new();
    guint limit = slurm_array_limit();
    for (guint first = 0; first < submission->tasks->len; first += limit) {
        g_autofree char *script =
            make_script(submission, first, MIN(limit, submission->tasks->len - first), error);
        if (!script)
            return NULL;
        g_strv_builder_add(scripts, script);
    }
    return g_strv_builder_end(scripts);
}

static bool submit_array(const SlurmSubmission *submission, guint first, guint count,
                         const Observer *observer, GError **error) {
    NewTask *const *tasks = (NewTask *const *)submission->tasks->pdata + first;
    g_autofree char *script = make_script(submission, first, count, error);
    g_autofree char *path = g_strdup_printf("%s/%s.sh", submission->spool->folder, tasks[0]->key);
    if (!script || !files_write(path, script, error))
        return false;
    for (guint i = 0; i < count; i++)
        spool_forget(submission->spool, tasks[i]->key);
    g_autofree char *job = slurm_submit(path, error);
    g_unlink(path);
    for (guint i = 0; job && i < count; i++) {
        g_autofree char *id = g_strdup_printf("%s_%u", job, i);
        if (!spool_note(submission->spool, tasks[i]->key, tasks[i]->title, id, error))
            return false;
    }
    if (job)
        observer->say("Submitted job %s, with %u task%s.", job, count, text_plural(count));
    return job != NULL;
}

bool submission_submit(const SlurmSubmission *submission, const Observer *observer,
                       GError **error) {
    guint limit = slurm_array_limit();
    for (guint first = 0; first < submission->tasks->len; first += limit)
        if (!submit_array(submission, first, MIN(limit, submission->tasks->len - first), observer,
                          error))
            return false;
    return true;
}

#include "cli/commands/slurm.h"

#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "manage/export.h"

bool slurm_check_options(const Options *options, GError **error) {
    const SlurmOptions *slurm_options = &options->slurm_options;
    if (!options->slurm && (options->wait || slurm_options->partition || slurm_options->gpus ||
                            slurm_options->constraint || slurm_options->time_limit ||
                            slurm_options->exclusive || slurm_options->shards))
        return error_set(error, "--wait, --partition, --gpus, --constraint, --exclusive, "
                                "--time-limit and --shards are for jobs; add --slurm");
    if (options->slurm && (options->commit || options->selection.no_build || options->folders[0] ||
                           options->folders[1] || options->settings.quick || options->receipts))
        return error_set(error,
                         "with --slurm, each task builds and records a commit; leave out --commit, "
                         "--no-build, --base-dir, --head-dir, --quick and --receipts");
    if (options->slurm && options->selection.filter.shard.count > 0)
        return error_set(error, "with --slurm, give --shards N in place of --shard");
    return !options->receipts ||
           !(options->store || options->sampling.skip_existing || options->settings.quick) ||
           error_set(error, "--receipts records without a store; leave out --store, "
                            "--skip-existing and --quick");
}

bool slurm_submit_tasks(const SlurmSubmission *submission, const Options *options, GError **error) {
    if (submission->present > 0)
        TERMINAL.say("Left out %u task%s: recorded, queued, or ready to collect.",
                     submission->present, text_plural(submission->present));
    if (options->dry_run) {
        g_auto(GStrv) scripts = submission_scripts(submission, error);
        for (char **script = scripts; script && *script; script++)
            fputs(*script, stdout);
        return scripts != NULL;
    }
    if (!submission_submit(submission, &TERMINAL, error))
        return false;
    if (!options->wait && submission->tasks->len > 0)
        TERMINAL.say("Add their results with: bstore collect --wait");
    return true;
}

static const char *log_of(const SlurmTask *task) {
    return g_file_test(task->log, G_FILE_TEST_EXISTS) ? task->log : NULL;
}

static void print_as_data(const Spool *spool, const Imported *imported, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    json_put_number(document, "added", imported->written.runs);
    cJSON *tasks = cJSON_AddArrayToObject(document, "tasks");
    EACH(const SlurmTask, task, spool->tasks) {
        cJSON *object = json_append_object(tasks);
        json_put_text(object, "job", task->job);
        json_put_text(object, "title", task->title);
        json_put_text(object, "state", TASK_STATE_NAMES[task->state]);
        json_put_text(object, "cause", task->cause);
        json_put_flag(object, "has_broken", task->has_broken);
        json_put_text(object, "log", log_of(task));
    }
    print_data(document, format, "tasks", "job title state cause has_broken log");
}

static void print_as_text(const Spool *spool, const Imported *imported, Format format) {
    const guint *counts = spool->counts;
    g_autoptr(Report) report = report_new(format);
    report_table(report, "job|task|what happened|log");
    EACH(const SlurmTask, task, spool->tasks) {
        if (!task->cause && !task->has_broken)
            continue;
        report_cell(report, TONE_PLAIN, task->job);
        report_cell(report, TONE_PLAIN, task->title);
        report_cell(report, TONE_BAD, task->cause ? task->cause : "a cell or a build failed");
        report_cell(report, TONE_PLAIN, log_of(task));
    }
    report_line(report, "Tasks: %u done, %u failed, %u running, %u pending. Added %u run%s.",
                counts[TASK_DONE], counts[TASK_FAILED], counts[TASK_RUNNING], counts[TASK_PENDING],
                imported->written.runs, text_plural(imported->written.runs));
    if (counts[TASK_FAILED] > 0)
        report_line(report, "The command that submitted them submits only the missing ones again.");
    report_print(report);
}

int slurm_collect_tasks(Project *project, GHashTable *keys, const Options *options, bool is_quiet,
                        GError **error) {
    interrupt_catch();
    g_autoptr(Spool) spool = options->wait ? spool_await(project, keys, &TERMINAL, error)
                                           : spool_read(project, keys, error);
    Imported imported = {0};
    if (spool && interrupt_requested())
        error_set(error, "interrupted; the tasks go on, and `bstore collect` adds their results");
    if (*error || !spool || !spool_collect(spool, project, &TERMINAL, &imported, error))
        return EXIT_CANNOT;
    bool has_broken = false;
    EACH(const SlurmTask, task, spool->tasks)
        has_broken |= task->has_broken;
    if (!is_quiet)
        (format_is_data(options->format) ? print_as_data : print_as_text)(spool, &imported,
                                                                          options->format);
    if (imported.refused + spool->counts[TASK_FAILED] > 0)
        return EXIT_CANNOT;
    return has_broken ? EXIT_BROKEN : EXIT_SUCCESS;
}

bool write_task_receipts(Project *project, const Options *options, GError **error) {
    return !options->receipts || !project->store ||
           export_temp_store(project, options->receipts, &TERMINAL, error);
}

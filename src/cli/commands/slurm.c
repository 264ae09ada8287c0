#include "cli/commands/slurm.h"

#include "base/exit_status.h"
#include "base/text.h"
#include "cli/output/print_tasks.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "manage/export.h"

#include <stdio.h>

bool slurm_check_options(const Options *options, GError **error) {
    const SlurmOptions *job = &options->slurm_options;
    bool has_job_option = options->wait || job->partition || job->gpus || job->constraint ||
                          job->time_limit || job->exclusive || job->shards;
    if (has_job_option && !options->slurm)
        return error_set(error, "--wait, --partition, --gpus, --constraint, --exclusive, "
                                "--time-limit and --shards are for jobs; add --slurm");

    bool is_prebuilt = options->commit || options->selection.no_build ||
                       options->folders[SIDE_OLD] || options->folders[SIDE_NEW];
    if (options->slurm && (is_prebuilt || options->settings.quick || options->receipts))
        return error_set(error,
                         "with --slurm, each task builds and records a commit; leave out --commit, "
                         "--no-build, --base-dir, --head-dir, --quick and --receipts");
    if (options->slurm && options->selection.filter.shard.count > 0)
        return error_set(error, "with --slurm, give --shards N in place of --shard");
    if (options->receipts &&
        (options->store || options->commit_choice.skip_existing || options->settings.quick))
        return error_set(error, "--receipts records without a store; leave out --store, "
                                "--skip-existing and --quick");
    return true;
}

TaskRequest slurm_task_request(const Options *options) {
    return (TaskRequest){.filter = &options->selection.filter,
                         .options = options->task_options,
                         .is_paired = options->paired,
                         .references = options->references,
                         .extras = options->settings.extras,
                         .observer = &TERMINAL};
}

void slurm_warn_of_uncommitted(Project *project) {
    g_autofree char *diff = NULL;
    if (project_diff(project, project->repository, &diff, NULL) && diff)
        TERMINAL.warn("the tasks measure the commit HEAD, without your uncommitted changes");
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

/* Returns the spool as it was before its receipts were imported. */
static Spool *collect(Project *project, GHashTable *keys, bool waits, ImportCounts *imported,
                      GError **error) {
    interrupt_catch();
    g_autoptr(Spool) spool = waits ? spool_await(project, keys, &TERMINAL, error)
                                   : spool_read(project, keys, &TERMINAL, error);
    if (!spool)
        return NULL;
    if (interrupt_requested()) {
        error_set(error, "interrupted; the tasks go on, and `bstore collect` adds their results");
        return NULL;
    }
    if (!spool_collect(spool, project, &TERMINAL, imported, error))
        return NULL;
    return g_steal_pointer(&spool);
}

static bool has_failures(const Spool *spool, const ImportCounts *imported) {
    return imported->refused > 0 || spool->counts[TASK_FAILED] > 0;
}

int slurm_collect_tasks(Project *project, GHashTable *keys, const Options *options,
                        GError **error) {
    ImportCounts imported = {0};
    g_autoptr(Spool) spool = collect(project, keys, options->wait, &imported, error);
    if (!spool)
        return EXIT_CANNOT;

    print_tasks(spool, &imported, options);
    if (options->clear)
        spool_forget_failed(spool);
    if (options->clear ? imported.refused > 0 : has_failures(spool, &imported))
        return EXIT_CANNOT;
    EACH(const SlurmTask, task, spool->tasks)
        if (task->has_broken)
            return EXIT_BROKEN;
    return EXIT_SUCCESS;
}

bool slurm_collect_pairing(Project *project, const SlurmSubmission *submission, GError **error) {
    ImportCounts imported = {0};
    g_autoptr(Spool) spool = collect(project, submission->keys, true, &imported, error);
    if (!spool)
        return false;
    if (has_failures(spool, &imported))
        return error_set(error, "the task failed; `bstore collect` lists it with its log");
    return true;
}

bool write_task_receipts(Project *project, const Options *options, GError **error) {
    if (!options->receipts || !project->store)
        return true;
    return export_temp_store(project, options->receipts, &TERMINAL, error);
}

#include "cli/commands/slurm.h"

#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "manage/export.h"

bool remote_check(const Options *options, GError **error) {
    const Cluster *cluster = &options->cluster;
    if (!options->slurm &&
        (options->wait || cluster->partition || cluster->gpus || cluster->constraint ||
         cluster->time_limit || cluster->exclusive || cluster->shards))
        return error_set(error, "--wait, --partition, --gpus, --constraint, --exclusive, "
                                "--time-limit and --shards are for jobs; add --slurm");
    if (options->slurm && (options->commit || options->scope.no_build || options->folders[0] ||
                           options->folders[1] || options->protocol.quick || options->receipts))
        return error_set(error,
                         "with --slurm, each task builds and records a commit; leave out --commit, "
                         "--no-build, --base-dir, --head-dir, --quick and --receipts");
    if (options->slurm && options->scope.filter.shard.count > 0)
        return error_set(error, "with --slurm, give --shards N in place of --shard");
    return !options->receipts ||
           !(options->store || options->sampling.skip_existing || options->protocol.quick) ||
           error_set(error, "--receipts records without a store; leave out --store, "
                            "--skip-existing and --quick");
}

bool remote_submit(const Batch *batch, const Options *options, GError **error) {
    if (batch->present > 0)
        TERMINAL.say("Left out %u task%s: recorded, queued, or ready to collect.", batch->present,
                     text_plural(batch->present));
    if (options->dry_run) {
        g_auto(GStrv) scripts = batch_scripts(batch, error);
        for (char **script = scripts; script && *script; script++)
            fputs(*script, stdout);
        return scripts != NULL;
    }
    if (!batch_submit(batch, &TERMINAL, error))
        return false;
    if (!options->wait && batch->tasks->len > 0)
        TERMINAL.say("Add their results with: bstore collect --wait");
    return true;
}

static const char *log_of(const Ticket *ticket) {
    return g_file_test(ticket->log, G_FILE_TEST_EXISTS) ? ticket->log : NULL;
}

static void print_as_data(const Spool *spool, const Imported *imported, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    json_put_number(document, "added", imported->intake.runs);
    cJSON *tasks = cJSON_AddArrayToObject(document, "tasks");
    EACH(const Ticket, ticket, spool->tickets) {
        cJSON *object = json_append_object(tasks);
        json_put_text(object, "job", ticket->job);
        json_put_text(object, "title", ticket->title);
        json_put_text(object, "state", TASK_STATE_NAMES[ticket->state]);
        json_put_text(object, "cause", ticket->cause);
        json_put_flag(object, "has_broken", ticket->has_broken);
        json_put_text(object, "log", log_of(ticket));
    }
    print_data(document, format, "tasks", "job title state cause has_broken log");
}

static void print_as_text(const Spool *spool, const Imported *imported, Format format) {
    const guint *counts = spool->counts;
    g_autoptr(Report) report = report_new(format);
    report_table(report, "job|task|what happened|log");
    EACH(const Ticket, ticket, spool->tickets) {
        if (!ticket->cause && !ticket->has_broken)
            continue;
        report_cell(report, TONE_PLAIN, ticket->job);
        report_cell(report, TONE_PLAIN, ticket->title);
        report_cell(report, TONE_BAD, ticket->cause ? ticket->cause : "a cell or a build failed");
        report_cell(report, TONE_PLAIN, log_of(ticket));
    }
    report_line(report, "Tasks: %u done, %u failed, %u running, %u pending. Added %u run%s.",
                counts[TASK_DONE], counts[TASK_FAILED], counts[TASK_RUNNING], counts[TASK_PENDING],
                imported->intake.runs, text_plural(imported->intake.runs));
    if (counts[TASK_FAILED] > 0)
        report_line(report, "The command that submitted them submits only the missing ones again.");
    report_print(report);
}

int remote_collect(Project *project, GHashTable *keys, const Options *options, bool is_quiet,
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
    EACH(const Ticket, ticket, spool->tickets)
        has_broken |= ticket->has_broken;
    if (!is_quiet)
        (format_is_data(options->format) ? print_as_data : print_as_text)(spool, &imported,
                                                                          options->format);
    if (imported.refused + spool->counts[TASK_FAILED] > 0)
        return EXIT_CANNOT;
    return has_broken ? EXIT_BROKEN : EXIT_SUCCESS;
}

bool remote_hand_over(Project *project, const Options *options, GError **error) {
    return !options->receipts || !project->store ||
           export_hand_over(project, options->receipts, &TERMINAL, error);
}

#include "cli/output/print_tasks.h"

#include "base/text.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"

static const char *log_of(const SlurmTask *task) {
    return g_file_test(task->log, G_FILE_TEST_EXISTS) ? task->log : NULL;
}

static void print_as_data(const Spool *spool, const ImportCounts *imported, Format format) {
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

static void print_as_text(const Spool *spool, const ImportCounts *imported,
                          const Options *options) {
    const guint *counts = spool->counts;
    g_autoptr(Report) report = report_new(options->format);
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
    if (counts[TASK_FAILED] > 0 && options->clear)
        report_line(report, "The failed tasks are listed no more. Their logs stay.");
    else if (counts[TASK_FAILED] > 0)
        report_line(report, "The command that submitted them submits only the missing ones again. "
                            "To give up on them, use: bstore collect --clear");
    report_print(report);
}

void print_tasks(const Spool *spool, const ImportCounts *imported, const Options *options) {
    if (format_is_data(options->format))
        print_as_data(spool, imported, options->format);
    else
        print_as_text(spool, imported, options);
}

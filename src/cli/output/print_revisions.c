#include "cli/output/print_revisions.h"

#include "base/common.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/output/print_data.h"
#include "cli/output/report.h"
#include "model/commit.h"
#include "model/record.h"
#include "model/record_json.h"
#include "model/results.h"
#include "project/run_query.h"

static char *list_machines(const RevisionRuns *revision) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    EACH(const Run, run, revision->runs)
        text_add_once(names, run->context.machine);
    return g_strjoinv(", ", (char **)names->pdata);
}

/* Lends the newest run that built or, if none did, the newest of all. */
static const Run *newest_run(const RevisionRuns *revision) {
    const Run *newest = revision->runs->pdata[0];
    EACH(const Run, run, revision->runs)
        if (!run->failure || newest->failure)
            newest = run;
    return newest;
}

static bool has_failed_build(const RevisionRuns *revision) {
    g_autoptr(GPtrArray) failures = runs_with_failed_build(revision->runs);
    return failures->len > 0;
}

static void print_as_data(const GPtrArray *revisions, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "revisions");
    EACH(const RevisionRuns, revision, revisions) {
        g_autofree char *date = time_to_text(revision->commit->date * G_USEC_PER_SEC);
        g_autofree char *last_run = time_to_text(newest_run(revision)->started);
        cJSON *object = json_append_object(objects);
        json_put_text(object, "commit", revision->commit->hash);
        json_put_text(object, "diff", revision->diff);
        json_put_text(object, "source", SOURCE_NAMES[newest_run(revision)->source]);
        json_put_text(object, "date", date);
        json_put_text(object, "subject", revision->commit->subject);
        json_put_text(object, "last_run", last_run);
        json_put_number(object, "run_count", revision->runs->len);
        json_put_flag(object, "build_failed", has_failed_build(revision));
    }
    print_data(document, format, "revisions",
               "commit diff source date subject last_run run_count build_failed");
}

static void print_as_table(const GPtrArray *revisions, Format format) {
    g_autoptr(Report) report = report_new(format);
    report_table(report, "revision|date|source|>runs|machines|build|subject");
    EACH(const RevisionRuns, revision, revisions) {
        report_cell_take(report, TONE_PLAIN,
                         revision_label(revision->commit->hash, revision->diff));
        report_cell_take(report, TONE_PLAIN, day_to_text(revision->commit->date * G_USEC_PER_SEC));
        report_cell(report, TONE_PLAIN, SOURCE_NAMES[newest_run(revision)->source]);
        report_cell_take(report, TONE_PLAIN, g_strdup_printf("%u", revision->runs->len));
        report_cell_take(report, TONE_PLAIN, list_machines(revision));
        report_cell(report, TONE_BAD, has_failed_build(revision) ? "failed" : NULL);
        report_cell(report, TONE_PLAIN, revision->commit->subject);
    }
    report_print(report);
}

void print_revisions(const GPtrArray *revisions, Format format) {
    if (format_is_data(format))
        print_as_data(revisions, format);
    else
        print_as_table(revisions, format);
}

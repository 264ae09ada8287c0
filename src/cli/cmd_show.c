#include "base/record_json.h"
#include "base/results.h"
#include "cli/command.h"
#include "cli/print_data.h"
#include "cli/print_results.h"
#include "cli/print_store.h"
#include "cli/report.h"
#include "work/history.h"

static char *list_machines(const Revision *revision) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    EACH(const Run, run, revision->runs)
        if (!g_ptr_array_find_with_equal_func(names, run->context.machine, g_str_equal, NULL))
            g_ptr_array_add(names, run->context.machine);
    return g_strjoinv(", ", (char **)names->pdata);
}

/* Of those that built, where any did. */
static const Run *newest_run(const Revision *revision) {
    const Run *newest = revision->runs->pdata[0];
    EACH(const Run, run, revision->runs)
        newest = !run->failure || newest->failure ? run : newest;
    return newest;
}

static bool is_unbuilt(const Revision *revision) {
    g_autoptr(GPtrArray) failures = runs_unbuilt(revision->runs);
    return failures->len > 0;
}

static void print_revisions_as_data(const GPtrArray *revisions, Format format) {
    g_autoptr(cJSON) document = json_new_document();
    cJSON *objects = cJSON_AddArrayToObject(document, "revisions");
    EACH(const Revision, revision, revisions) {
        g_autofree char *date = time_to_text(revision->commit->date * G_USEC_PER_SEC);
        g_autofree char *measured = time_to_text(newest_run(revision)->started);
        cJSON *object = json_append_object(objects);
        json_put_text(object, "commit", revision->commit->hash);
        json_put_text(object, "diff", revision->diff);
        json_put_text(object, "source", SOURCE_NAMES[newest_run(revision)->source]);
        json_put_text(object, "date", date);
        json_put_text(object, "subject", revision->commit->subject);
        json_put_text(object, "measured", measured);
        json_put_number(object, "runs", revision->runs->len);
        json_put_flag(object, "build_failed", is_unbuilt(revision));
    }
    print_data(document, format, "revisions",
               "commit diff source date subject measured runs build_failed");
}

static void print_revisions(const GPtrArray *revisions, Format format) {
    g_autoptr(Report) report = report_new(format);
    report_table(report, "revision|date|source|>runs|machines|build|subject");
    EACH(const Revision, revision, revisions) {
        g_autofree char *commit = commit_abbreviate(revision->commit->hash);
        g_autofree char *date = time_to_text(revision->commit->date * G_USEC_PER_SEC);
        report_cell_take(report, TONE_PLAIN,
                         g_strconcat(commit, revision->diff ? DIRTY_SUFFIX : "", NULL));
        report_cell(report, TONE_PLAIN, g_strdelimit(date, "T", '\0'));
        report_cell(report, TONE_PLAIN, SOURCE_NAMES[newest_run(revision)->source]);
        report_cell_take(report, TONE_PLAIN, g_strdup_printf("%u", revision->runs->len));
        report_cell_take(report, TONE_PLAIN, list_machines(revision));
        report_cell(report, TONE_BAD, is_unbuilt(revision) ? "failed" : NULL);
        report_cell(report, TONE_PLAIN, revision->commit->subject);
    }
    report_print(report);
}

static bool refuse_nothing(const Project *project, GError **error) {
    return error_set(error,
                     "%s has no results that match; check the spelling of the options, or record "
                     "some with `bstore run`",
                     project->store_path);
}

static bool show_revisions(Project *project, const Options *options, GError **error) {
    const Filter *filter = &options->scope.filter;
    if (filter->benches || filter->params || filter->metrics || filter->smoke)
        return error_set(error,
                         "those options choose among results; name a revision, or add --all");
    g_autoptr(GPtrArray) revisions = history_revisions(project->store, filter, error);
    if (!revisions)
        return false;
    if (format_is_data(options->format))
        print_revisions_as_data(revisions, options->format);
    else if (revisions->len > 0)
        print_revisions(revisions, options->format);
    else
        return refuse_nothing(project, error);
    return true;
}

static bool show_all(Project *project, const Options *options, GError **error) {
    g_autoptr(GPtrArray) runs = store_runs(project->store, NULL, error);
    if (!runs)
        return false;
    EACH(Run, run, runs)
        if (filter_context(&options->scope.filter, &run->context) &&
            !store_load_results(project->store, run, error))
            return false;
    g_autoptr(GPtrArray) results = results_of_runs(runs, &options->scope.filter);
    g_autoptr(GPtrArray) failures = failures_of_runs(runs, &options->scope.filter);
    if (results->len + failures->len == 0 && !format_is_data(options->format))
        return refuse_nothing(project, error);
    print_results(&(Listing){NULL, results, failures, .by_run = true}, options);
    return true;
}

static bool show_revision(Project *project, const Options *options, GError **error) {
    const Filter *filter = &options->scope.filter;
    g_autoptr(Snapshot) snapshot = snapshot_load(project, options->arguments[0], error);
    if (!snapshot)
        return false;
    g_autoptr(GPtrArray) results = options->all ? results_of_runs(snapshot->runs, filter)
                                                : filter_results(filter, snapshot->results);
    g_autoptr(GPtrArray) failures =
        failures_of_runs(options->all ? snapshot->runs : snapshot->failures, filter);
    if (results->len + failures->len == 0)
        return refuse_nothing(project, error);
    g_autofree char *label = snapshot_label(snapshot);
    g_autofree char *title = g_strchomp(g_strconcat(label, " ", snapshot->commit->subject, NULL));
    print_results(&(Listing){title, results, failures, options->all}, options);
    return true;
}

static bool show_notes(Project *project, const Options *options, GError **error) {
    g_autoptr(GPtrArray) notes = store_notes(project->store, error);
    if (notes)
        print_notes(notes, options->format);
    return notes != NULL;
}

static int cmd_show(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;
    bool is_shown = options->notes          ? show_notes(project, options, error)
                    : options->arguments[0] ? show_revision(project, options, error)
                    : options->all          ? show_all(project, options, error)
                                            : show_revisions(project, options, error);
    return is_shown ? EXIT_SUCCESS : EXIT_CANNOT;
}

const Command SHOW_COMMAND = {
    .name = "show",
    .summary = "list the recorded revisions, or show one's results",
    .arguments = "[REV]",
    .most_arguments = 1,
    .description =
        "Without REV, lists the revisions that have results. With it, shows the newest result\n"
        "of each series. REV is anything that git can resolve, or the start of a recorded\n"
        "hash; REV+dirty is the newest run with uncommitted changes.",
    .options = "all notes machine device environment bench param smoke metric all-metrics "
               "samples format config store",
    .examples = "  bstore show\n"
                "  bstore show HEAD --bench '^fft'\n"
                "  bstore show --all --samples --format json\n",
    .run = cmd_show,
};

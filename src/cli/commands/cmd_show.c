/* `bstore show`: lists the recorded revisions, the results of one or all of them, or the notes. */
#include "base/common.h"
#include "cli/commands/command.h"
#include "cli/output/print_data.h"
#include "cli/output/print_results.h"
#include "cli/output/print_revisions.h"
#include "cli/output/print_store.h"
#include "model/record.h"
#include "project/filter.h"
#include "project/project.h"
#include "project/revision_results.h"
#include "project/run_query.h"
#include "store/store.h"

static bool fail_without_results(const Project *project, GError **error) {
    return error_set(error,
                     "%s has no results that match; check any filters that you gave, or record "
                     "some with `bstore run`",
                     project->store_path);
}

static bool show_revisions(Project *project, const Options *options, GError **error) {
    const Filter *filter = &options->selection.filter;
    if (filter->benches || filter->params || filter->metrics || filter->smoke)
        return error_set(error,
                         "those options choose among results; name a revision, or add --all");
    g_autoptr(GPtrArray) revisions = query_revisions(project->store, filter, error);
    if (!revisions)
        return false;
    if (revisions->len == 0 && !format_is_data(options->format))
        return fail_without_results(project, error);
    print_revisions(revisions, options->format);
    return true;
}

static bool show_all(Project *project, const Options *options, GError **error) {
    const Filter *filter = &options->selection.filter;
    g_autoptr(GPtrArray) runs = store_runs(project->store, NULL, error);
    if (!runs)
        return false;
    EACH(Run, run, runs) {
        if (!filter_context(filter, &run->context))
            continue;
        if (!store_load_results(project->store, run, error))
            return false;
    }
    g_autoptr(GPtrArray) results = results_of_runs(runs, filter);
    g_autoptr(GPtrArray) failures = failures_of_runs(runs, filter);
    if (results->len + failures->len == 0 && !format_is_data(options->format))
        return fail_without_results(project, error);
    const ResultListing listing = {
        .results = results, .failures = failures, .by_run = true, .store = project->store};
    print_results(&listing, options);
    return true;
}

static bool show_revision(Project *project, const Options *options, GError **error) {
    const Filter *filter = &options->selection.filter;
    g_autoptr(RevisionResults) revision =
        revision_results_load(project, options->arguments[0], error);
    if (!revision)
        return false;
    g_autoptr(GPtrArray) results = options->all ? results_of_runs(revision->runs, filter)
                                                : filter_results(filter, revision->results);
    g_autoptr(GPtrArray) failures =
        failures_of_runs(options->all ? revision->runs : revision->failures, filter);
    if (results->len + failures->len == 0)
        return fail_without_results(project, error);
    g_autofree char *label = revision_results_label(revision);
    g_autofree char *title = g_strchomp(g_strconcat(label, " ", revision->commit->subject, NULL));
    const ResultListing listing = {.title = title,
                                   .results = results,
                                   .failures = failures,
                                   .by_run = options->all,
                                   .store = project->store};
    print_results(&listing, options);
    return true;
}

static bool show_notes(Project *project, const Options *options, GError **error) {
    if (options->arguments[0] || options->all || !filter_is_empty(&options->selection.filter))
        return error_set(error, "--notes lists every note; leave out the revision and the filters");
    g_autoptr(GPtrArray) notes = store_notes(project->store, error);
    if (!notes)
        return false;
    print_notes(notes, options->format);
    return true;
}

static bool show(Project *project, const Options *options, GError **error) {
    if (options->notes)
        return show_notes(project, options, error);
    if (options->arguments[0])
        return show_revision(project, options, error);
    if (options->all)
        return show_all(project, options, error);
    return show_revisions(project, options, error);
}

static int cmd_show(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project_with_store(options, STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;
    return show(project, options, error) ? EXIT_SUCCESS : EXIT_CANNOT;
}

const Command SHOW_COMMAND = {
    .name = "show",
    .summary = "list the recorded revisions, or show one's results",
    .arguments = "[REV]",
    .max_arguments = 1,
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

/* `bstore regressions`: lists the change points in the history, or accepts some, or undoes that. */
#include "cli/commands/command.h"
#include "cli/output/print_regressions.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "history/acceptance.h"
#include "history/regressions.h"
#include "history/search_starts.h"
#include "manage/edit.h"
#include "project/project.h"

static int cmd_regressions(const Options *options, GError **error) {
    if ((options->accept && !options->note) || (options->note && !options->accept)) {
        error_set(error, "give --accept REV together with --note TEXT, which says why");
        return EXIT_CANNOT;
    }
    bool adds_note = options->accept || options->undo;
    g_autoptr(Project) project =
        options_project_with_store(options, adds_note ? STORE_WRITE_EXISTING : STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;
    if (options->undo) {
        Note *note = edit_undo(project->store, options->undo, error);
        return add_and_report_note(project, note, options, error);
    }

    warn_of_unknown_first_commits(project, &TERMINAL);
    const RegressionQuery query = {.filter = options->view.filter,
                                   .all_metrics = options->view.all_metrics,
                                   .branch = options->branch,
                                   .with_improvements = options->all};
    g_autoptr(Regressions) regressions = regressions_find(project, &query, error);
    if (!regressions)
        return EXIT_CANNOT;
    if (options->accept) {
        Note *note = acceptance_new(regressions, project, options->accept, options->note,
                                    query.filter, error);
        return add_and_report_note(project, note, options, error);
    }
    print_regressions(regressions, options->format);
    return EXIT_SUCCESS;
}

const Command REGRESSIONS_COMMAND = {
    .name = "regressions",
    .summary = "list the steps in the history, and accept those that are meant",
    .description =
        "Finds where a series changed its level, and groups the steps of one commit into an\n"
        "event. Each regression is standing, accepted, fixed since, no longer measured, or of\n"
        "an earlier version of its benchmark. It is a report, and exits 0 whatever it shows.",
    .options = "all threshold count-threshold branch accept note undo machine device environment "
               "bench param "
               "metric all-metrics format config store",
    .examples = "  bstore regressions\n"
                "  bstore regressions --all --threshold 2 --device cuda\n"
                "  bstore regressions --accept 3f9c2ab --note 'the price of exact rounding'\n",
    .run = cmd_regressions,
};

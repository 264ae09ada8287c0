/* `bstore history`: prints the value of a cell at each commit. */
#include "cli/commands/command.h"
#include "cli/options/option_values.h"
#include "cli/output/print_data.h"
#include "cli/output/print_history.h"
#include "history/regressions.h"
#include "project/project.h"

static int cmd_history(const Options *options, GError **error) {
    Filter filter = options->selection.filter;
    g_autoptr(GPtrArray) named = NULL;
    if (options->arguments[0] && filter.benches) {
        error_set(error, "name the benchmark either as an argument or with --bench");
        return EXIT_CANNOT;
    }
    if (options->arguments[0]) {
        if (!parse_regex(options->arguments[0], &named, error))
            return EXIT_CANNOT;
        filter.benches = named;
    }
    g_autoptr(Project) project = options_project_with_store(options, STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;

    const RegressionQuery query = {.filter = &filter,
                                   .all_metrics = options->view.all_metrics,
                                   .branch = options->branch,
                                   .with_improvements = true,
                                   .keeps_series = true};
    g_autoptr(Regressions) found = regressions_find(project, &query, error);
    if (!found)
        return EXIT_CANNOT;
    if (found->series_count == 0 && !format_is_data(options->format)) {
        error_set(error, "%s has no results of a commit; record some with `bstore run`",
                  project->store_path);
        return EXIT_CANNOT;
    }
    print_history(found, options->format);
    return EXIT_SUCCESS;
}

const Command HISTORY_COMMAND = {
    .name = "history",
    .summary = "print a cell's value at each commit, as one table",
    .arguments = "[BENCHMARK]",
    .max_arguments = 1,
    .description =
        "Lists the commits that measured a cell, oldest first, with its value, how that was\n"
        "measured, and any step. BENCHMARK is a regular expression, as for --bench. Each series\n"
        "that the options select gets a table of its own.",
    .options = "bench param metric all-metrics branch machine device environment threshold "
               "count-threshold format "
               "config store",
    .examples = "  bstore history axpy --param n=1024\n"
                "  bstore history '^fft$' --device cuda --format csv\n",
    .run = cmd_history,
};

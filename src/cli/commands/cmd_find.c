/* bstore find GOOD..BAD */
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/commands/regressed_rows.h"
#include "cli/output/print_bisection.h"
#include "host/interrupt.h"
#include "workflow/find.h"

static int cmd_find(const Options *options, GError **error) {
    if (g_strv_length(options->arguments) != 1) {
        error_set(error, "name a good and a bad revision as one range, as in: bstore find "
                         "v2.0..main --bench axpy");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project_with_benchmarks(options, error);
    if (!project)
        return EXIT_CANNOT;
    project->config->count |= text_index((const char *const *)options->selection.filter.metrics,
                                         METRIC_INSTRUCTIONS) >= 0;
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_autoptr(BisectResult) result = find_regression(project, &request, *options->arguments, error);
    if (!result)
        return EXIT_CANNOT;
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_ptr_array_add(rows, (void *)result->row);
    g_auto(WhySlower) why = why_rows_are_slower(project, rows, options);
    print_bisection(result, &why, options->format);
    return EXIT_SUCCESS;
}

const Command FIND_COMMAND = {
    .name = "find",
    .summary = "bisect a range for the commit that made a benchmark worse",
    .arguments = "GOOD..BAD",
    .max_arguments = 2,
    .description =
        "Pairs the two ends, follows the cell that got worse by most, and bisects along first\n"
        "parents. It steps over commits that do not build, and uses stored results where they\n"
        "settle a step. The commit that it names has been paired with the one before it.",
    .options = "threshold count count-threshold explain with budget pairs repeat python "
               "launch-method show-stderr machine backend "
               "device memory-fraction environment bench param metric format config store",
    .examples = "  bstore find v2.0..main --bench axpy\n"
                "  bstore find v2.0..main --metric instructions --explain\n"
                "  bstore find HEAD~20..HEAD --bench '^fft$' --param n=4096 --device cuda\n",
    .run = cmd_find,
};

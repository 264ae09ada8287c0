/* bstore explain [[OLD] NEW] */
#include "cli/commands/command.h"
#include "cli/output/print_profiles.h"
#include "host/interrupt.h"
#include "workflow/explain.h"

static int cmd_explain(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project_with_benchmarks(options, error);
    if (!project)
        return EXIT_CANNOT;
    interrupt_catch();
    SideArguments sides[SIDE_COUNT];
    options_sides(options, sides);
    const MeasureRequest request = options_request(options);
    g_autoptr(ProfiledCells) profiled = explain_revisions(project, &request, sides, error);
    return profiled && print_profiles(profiled, project, options, error) ? EXIT_SUCCESS
                                                                         : EXIT_CANNOT;
}

const Command EXPLAIN_COMMAND = {
    .name = "explain",
    .summary = "profile two revisions, and name the functions that got slower",
    .arguments = "[[OLD] NEW]",
    .max_arguments = 2,
    .description =
        "Builds both sides, and profiles the cells that changed, or those that --bench and\n"
        "--param name. It lists the functions that account for the change, and writes a\n"
        "differential flame graph. NEW is by default the working tree, and OLD the commit\n"
        "where that left the main branch. Nothing is recorded.",
    .options = "bench param with output all base-dir head-dir threshold count-threshold python "
               "machine backend "
               "device memory-fraction environment format config store",
    .examples = "  bstore explain v2.0 main\n"
                "  bstore explain HEAD~ HEAD --bench parse --with perf\n"
                "  bstore explain --bench axpy --param n=4096 --output axpy.html\n",
    .run = cmd_explain,
};

#include "cli/command.h"
#include "cli/print_comparison.h"

static int cmd_compare(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;

    g_autoptr(Comparison) comparison = compare_recorded(
        project, options->arguments[0], options->arguments[1], &options->view, error);
    if (!comparison)
        return EXIT_CANNOT;

    print_comparison(comparison, options->format);
    return EXIT_SUCCESS;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .summary = "say what changed between two recorded revisions, and how sure that is",
    .arguments = "OLD NEW",
    .least_arguments = 2,
    .most_arguments = 2,
    .description =
        "Gives each cell's ratio of new to old, its interval and a verdict. It is a report, and\n"
        "exits 0 whatever it shows. OLD and NEW are anything that git can resolve, or the start\n"
        "of a recorded hash; REV+dirty is the newest run with uncommitted changes.",
    .options = "threshold only-changed sort machine device environment bench param smoke metric "
               "all-metrics format config store",
    .examples = "  bstore compare main HEAD\n"
                "  bstore compare HEAD HEAD+dirty --threshold 2\n"
                "  bstore compare v2.0 v2.1 --only-changed --sort ratio --format markdown\n",
    .run = cmd_compare,
};

/* `bstore compare`: reports what changed between two recorded revisions, or across the devices,
 * environments, machines or axis values of one. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/output/print_comparison.h"
#include "compare/compare.h"
#include "project/project.h"
#include "store/store.h"

static int cmd_compare(const Options *options, GError **error) {
    char **revisions = options->arguments;
    guint expected = options->across ? 1 : 2;
    if (g_strv_length(revisions) != expected) {
        error_set(error, "compare takes OLD NEW, or one revision with --across");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;

    g_autoptr(Comparison) comparison =
        options->across
            ? compare_across(project, revisions[0], options->across, &options->view, error)
            : compare_recorded(project, revisions[0], revisions[1], &options->view, error);
    if (!comparison)
        return EXIT_CANNOT;

    print_comparison(comparison, options->format);
    return EXIT_SUCCESS;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .summary = "say what changed between two recorded revisions, and how sure that is",
    .arguments = "OLD NEW, or REV --across NAME=A,B",
    .min_arguments = 1,
    .max_arguments = 2,
    .description =
        "Gives each cell's ratio of new to old, its interval and a verdict. It is a report,\n"
        "and exits 0 whatever it shows. OLD and NEW are anything that git can resolve, or the\n"
        "start of a recorded hash; REV+dirty is the newest run with uncommitted changes.",
    .options = "across threshold factor only-changed sort split machine device environment bench "
               "param smoke metric all-metrics format config store",
    .examples = "  bstore compare main HEAD\n"
                "  bstore compare HEAD HEAD+dirty --threshold 2\n"
                "  bstore compare HEAD --across device=cpu,cuda\n"
                "  bstore compare v2.0 v2.1 --only-changed --sort ratio --format markdown\n",
    .run = cmd_compare,
};

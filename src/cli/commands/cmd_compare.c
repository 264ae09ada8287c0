/* `bstore compare`: reports what changed between two recorded revisions, or across the devices,
 * environments, machines or axis values of one. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/output/print_columns.h"
#include "cli/output/print_comparison.h"
#include "compare/compare.h"
#include "host/interrupt.h"
#include "project/project.h"
#include "store/store.h"
#include "workflow/settle.h"

enum { MAX_COLUMNS = 100 };

static bool check_usage(const Options *options, GError **error) {
    guint count = g_strv_length(options->arguments);
    if (options->across ? count != 1 : count < 2)
        return error_set(error, "compare takes OLD NEW, or one revision with --across");
    if (options->across && options->settle)
        return error_set(error,
                         "--settle pairs two revisions; to pair two environments or values of an "
                         "axis, use: bstore continuous --across NAME=A,B");
    return true;
}

/* Compares the first revision, or the first value of --across, with the one at `index`. */
static Comparison *compare_column(Project *project, const Options *options, guint index,
                                  GError **error) {
    char **revisions = options->arguments;
    if (options->across) {
        g_autoptr(Across) across = across_select(options->across, index);
        return compare_across(project, revisions[0], across, &options->view, error);
    }
    Comparison *comparison =
        compare_recorded(project, revisions[0], revisions[index], &options->view, error);
    if (!comparison || !options->settle)
        return comparison;
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    return settle_comparison(project, &request, comparison, &options->view, error);
}

static int cmd_compare(const Options *options, GError **error) {
    if (!check_usage(options, error))
        return EXIT_CANNOT;
    g_autoptr(Project) project = options_project_with_store(options, STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;

    g_autoptr(GPtrArray) comparisons =
        g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free);
    guint columns = g_strv_length(options->across ? options->across->sides : options->arguments);
    for (guint index = 1; index < columns; index++) {
        Comparison *comparison = compare_column(project, options, index, error);
        if (!comparison)
            return EXIT_CANNOT;
        comparison_suggest_settling(comparison, options);
        g_ptr_array_add(comparisons, comparison);
    }

    if (comparisons->len == 1)
        print_comparison(comparisons->pdata[0], options->format);
    else
        print_columns(comparisons, options->format);
    return EXIT_SUCCESS;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .summary = "say what changed between two recorded revisions, and how sure that is",
    .arguments = "OLD NEW [NEW...], or REV --across NAME=A,B",
    .min_arguments = 1,
    .max_arguments = MAX_COLUMNS,
    .description =
        "Gives each cell's ratio of new to old, its interval and a verdict. It is a report,\n"
        "and exits 0 whatever it shows. OLD and NEW are anything that git can resolve, or the\n"
        "start of a recorded hash; REV+dirty is the newest run with uncommitted changes.\n"
        "Each further revision, or value of --across, is a column that is compared with the first.",
    .options = "across settle budget pairs python threshold count-threshold factor only-changed "
               "all sort split "
               "machine device memory-fraction environment bench "
               "param smoke metric all-metrics format config store",
    .examples = "  bstore compare main HEAD\n"
                "  bstore compare main HEAD --settle\n"
                "  bstore compare v1.0 v1.1 v2.0 main\n"
                "  bstore compare HEAD HEAD+dirty --threshold 2\n"
                "  bstore compare HEAD --across device=cpu,cuda\n"
                "  bstore compare v2.0 v2.1 --only-changed --sort ratio --format markdown\n",
    .run = cmd_compare,
};

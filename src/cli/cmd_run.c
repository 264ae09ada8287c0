#include "base/results.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/print_matrix.h"
#include "cli/print_results.h"
#include "cli/terminal.h"
#include "host/interrupt.h"

static bool add_plan(const Stop *stop, void *matrix, G_GNUC_UNUSED GError **error) {
    matrix_add_plan(matrix, stop);
    return true;
}

static int dry_run(const Project *project, const Options *options, GError **error) {
    g_autoptr(cJSON) matrix = matrix_new();
    const Visitor visitor = {.visit = add_plan, .data = matrix};
    if (!survey(project, &options->scope, &TERMINAL, &visitor, error))
        return EXIT_CANNOT;
    print_matrix(matrix, options->format);
    return EXIT_SUCCESS;
}

typedef struct {
    guint of[STATUS_COUNT];
} Counts;

static Counts count_cells(const GPtrArray *results) {
    Counts counts = {0};
    const Result *previous = NULL;
    EACH(const Result, result, results) {
        counts.of[result->status] += !previous || !result_cell_equal(previous, result);
        previous = result;
    }
    return counts;
}

static void say_outcome(const Project *project, const Run *last, const Counts *counts) {
    g_autoptr(GString) cells = g_string_new(NULL);
    for (int status = 0; status < STATUS_COUNT; status++)
        if (counts->of[status] > 0)
            g_string_append_printf(cells, "%s%u %s", cells->len > 0 ? ", " : "", counts->of[status],
                                   STATUS_NAMES[status]);
    if (!last->commit) {
        TERMINAL.say("Cells: %s. With --quick, nothing was recorded.", cells->str);
        return;
    }
    g_autofree char *commit = commit_abbreviate(last->commit);
    TERMINAL.say("Cells: %s. Recorded %sas %s%s in %s.", cells->str,
                 last->partial ? "in part " : "", commit, last->diff ? DIRTY_SUFFIX : "",
                 project->store_path);
    if (last->diff)
        TERMINAL.say("Tracked files have changed, so these results do not stand for the commit. "
                     "Name them as HEAD" DIRTY_SUFFIX ".");
}

static int cmd_run(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_require_benchmarks(project, error))
        return EXIT_CANNOT;
    if (options->dry_run)
        return dry_run(project, options, error);

    interrupt_catch();
    g_autoptr(GPtrArray) runs = run_array_new();
    const Request request = {&options->scope, &options->protocol, options->commit,
                             options->command_line};
    bool is_done = measure_checkout(project, &request, &TERMINAL, runs, error);

    g_autoptr(GPtrArray) results = results_of_runs(runs, &(Filter){0});
    Counts counts = count_cells(results);
    if (results->len > 0) {
        print_results(results, options, NULL, false);
        say_outcome(project, runs->pdata[runs->len - 1], &counts);
    }
    if (!is_done)
        return EXIT_CANNOT;
    if (counts.of[STATUS_FAILED] + counts.of[STATUS_TIMEOUT] + counts.of[STATUS_INCORRECT] > 0)
        return EXIT_BROKEN;
    if (counts.of[STATUS_OK] > 0)
        return EXIT_SUCCESS;
    error_set(error, "nothing was measured: every cell was skipped, for the reasons shown");
    return EXIT_CANNOT;
}

const Command RUN_COMMAND = {
    .name = "run",
    .summary = "measure this checkout on each device, and record the results",
    .description =
        "Builds each environment, measures every cell that each device can hold, and adds the\n"
        "results to the store. Ctrl-C keeps the rounds already measured. Exit 3 means that a cell\n"
        "failed, timed out or was incorrect; the others are recorded.",
    .options = "machine bench param smoke device environment dry-run quick commit no-build rounds "
               "repeat budget stages record-unqualified all-metrics samples format config store",
    .examples = "  bstore run --machine host-gpu\n"
                "  bstore run --dry-run\n"
                "  bstore run --device cuda:1 --stages exact\n"
                "  bstore run --quick --bench '^fft' --param precision=single\n"
                "  bstore run --commit v2.1 --no-build\n",
    .run = cmd_run,
};

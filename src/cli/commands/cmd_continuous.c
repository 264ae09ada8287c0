/* bstore continuous [[BASE] HEAD] */
#include "cli/commands/command.h"
#include "cli/commands/regressed_rows.h"
#include "cli/commands/slurm.h"
#include "cli/output/print_comparison.h"
#include "cli/output/print_gate.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "project/unknown_names.h"
#include "workflow/continuous.h"
#include "workflow/variants.h"

static bool check_usage(const Options *options, GError **error) {
    if (options->dry_run && !options->slurm)
        return error_set(
            error, "--dry-run prints the script of --slurm; `bstore run --dry-run` shows the plan");
    if (options->slurm &&
        g_strv_contains((const char *const *)options->arguments, "HEAD" DIRTY_SUFFIX))
        return error_set(
            error, "a task cannot measure uncommitted changes; commit them, or leave out --slurm");
    return slurm_check_options(options, error);
}

static Gate *gate_here(Project *project, const SideArguments sides[SIDE_COUNT],
                       const Options *options, GError **error) {
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_CONTINUOUS, error);
    if (!invocation)
        return NULL;
    g_autoptr(Gate) gate =
        continuous_gate(invocation, sides, &options->view, &options->policy, error);
    warn_of_unknown_names(project->store, &(Filter){.metrics = options->view.filter->metrics},
                          &TERMINAL);
    /* What was measured is handed over even after an error, which is then the one to report. */
    if (!write_task_receipts(project, options, gate ? error : NULL))
        return NULL;
    return g_steal_pointer(&gate);
}

static int gate_on_cluster(Project *project, const SideArguments sides[SIDE_COUNT],
                           const Options *options, GError **error) {
    g_auto(Pairing) pairing = {0};
    g_autoptr(Gate) skipped = NULL;
    if (!pairing_resolve(&pairing, project, sides, &options->policy, &TERMINAL, &skipped, error))
        return print_gate(NULL, options, error);
    if (skipped)
        return print_gate(skipped, options, error);

    if (!options->arguments[0])
        slurm_warn_of_uncommitted(project);
    const TaskRequest request = slurm_task_request(options);
    g_autoptr(SlurmSubmission) submission = submission_for_pair(
        project, &request, pairing.targets[SIDE_OLD].name, pairing.targets[SIDE_NEW].name, error);
    if (!submission || !slurm_submit_tasks(submission, options, error))
        return print_gate(NULL, options, error);
    if (!options->wait || options->dry_run)
        return EXIT_SUCCESS;

    if (!slurm_collect_pairing(project, submission, error))
        return print_gate(NULL, options, error);
    g_autoptr(Gate) gate =
        continuous_gate_recorded(project, &pairing, &options->view, &options->policy, error);
    return explain_and_print_gate(project, gate, options, error);
}

/* Neither variant is the old one, so there is nothing to pass or fail. */
static int compare_variants(const Options *options, GError **error) {
    if (g_strv_length(options->arguments) > 1 || options->folders[SIDE_OLD]) {
        error_set(error, "--across measures one revision; name at most one");
        return EXIT_CANNOT;
    }
    if (options->slurm || options->dry_run || options->junit || options->summary ||
        options->policy.strict || options->explain) {
        error_set(error,
                  "--across gives a report here, and is no gate; leave out --slurm, --dry-run, "
                  "--junit, --summary, --strict and --explain");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project_with_benchmarks(options, error);
    if (!project || !slurm_check_options(options, error))
        return EXIT_CANNOT;

    interrupt_catch();
    const MeasureRequest request = options_request(options);
    const SideArguments revision = {.revision = options->arguments[0],
                                    .folder = options->folders[SIDE_NEW]};
    g_autoptr(Comparison) comparison =
        variants_compare(project, &request, &revision, options->across, &options->view, error);
    if (!write_task_receipts(project, options, comparison ? error : NULL) || !comparison)
        return EXIT_CANNOT;
    terminal_clear();
    print_comparison(comparison, options->format);
    return comparison_has_failure(comparison) ? EXIT_BROKEN : EXIT_SUCCESS;
}

static int cmd_continuous(const Options *options, GError **error) {
    if (options->across)
        return compare_variants(options, error);
    if (!check_usage(options, error))
        return print_gate(NULL, options, error);
    g_autoptr(Project) project = options_project_with_benchmarks(options, error);
    if (!project)
        return print_gate(NULL, options, error);

    SideArguments sides[SIDE_COUNT];
    options_sides(options, sides);
    if (options->slurm)
        return gate_on_cluster(project, sides, options, error);
    g_autoptr(Gate) gate = gate_here(project, sides, options, error);
    int status = explain_and_print_gate(project, gate, options, error);
    return options->policy.advisory ? status : status_with_unmade(project, status, error);
}

const Command CONTINUOUS_COMMAND = {
    .name = "continuous",
    .summary = "build two revisions, measure them paired, and pass or fail",
    .arguments = "[[BASE] HEAD]",
    .max_arguments = 2,
    .description =
        "Builds both sides in worktrees and measures them in turns, so that the machine's\n"
        "noise meets both alike. Each cell gets pairs until it is settled or its budget ends.\n"
        "HEAD is by default the working tree, and BASE the commit where that left the main\n"
        "branch. Both sides are recorded. The exit status is that of `bstore gate`.\n"
        "With --across, it pairs two variants of one revision, and only reports their ratios.",
    .options =
        "across base-dir head-dir python launch-method show-stderr count budget pairs repeat "
        "rounds "
        "machine backend device memory-fraction environment bench param metric smoke check-all "
        "record-unqualified "
        "all-metrics " GATE_OPTIONS " " SLURM_OPTIONS " dry-run format config store",
    .examples = "  bstore continuous\n"
                "  bstore continuous v2.0 main --threshold 2 --budget 10\n"
                "  bstore continuous --across kernel=naive,tiled\n"
                "  bstore continuous --base-dir ../old --head-dir . --junit gate.xml\n",
    .run = cmd_continuous,
};

#include "cli/commands/command.h"
#include "cli/commands/slurm.h"
#include "cli/output/print_gate.h"
#include "host/interrupt.h"
#include "workflow/continuous.h"

static int pair_here(Project *project, const Sides *sides, const Options *options, GError **error) {
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_CONTINUOUS, error);
    if (!invocation)
        return print_gate(NULL, options, error);
    GError *cause = NULL;
    Comparison *comparison = continuous_compare(
        invocation, sides, options->policy.skip_if_no_baseline, &options->view, &cause);
    g_autoptr(Gate) gate = gate_new(comparison, cause, &options->policy, error);
    return print_gate(write_task_receipts(project, options, *error ? NULL : error) ? gate : NULL,
                      options, error);
}

static int pair_on_cluster(Project *project, Sides sides, const Options *options, GError **error) {
    const MeasureRequest request = options_request(options);
    g_auto(Target) base = {0};
    g_auto(Target) head = {0};
    sides.revisions[1] = sides.revisions[1] ? sides.revisions[1] : "HEAD";
    g_autoptr(SlurmSubmission) submission =
        target_pair(project, &sides, request.observer, &base, &head, error)
            ? submission_for_pair(project, &request, options->python,
                                  (char *[]){base.name, head.name},
                                  options->policy.skip_if_no_baseline, error)
            : NULL;
    if (!submission || !slurm_submit_tasks(submission, options, error))
        return print_gate(NULL, options, error);
    if (!options->wait || options->dry_run)
        return EXIT_SUCCESS;
    if (slurm_collect_tasks(project, submission->keys, options, true, error) == EXIT_CANNOT &&
        !*error)
        error_set(error, "the task failed; `bstore collect` lists it with its log");
    g_autofree char *machine = project_machine(project, options->selection.filter.machine);
    Filter filter = options->selection.filter;
    filter.machine = machine;
    View view = options->view;
    view.filter = &filter;
    g_autoptr(Gate) gate =
        !*error && project_open_store(project, STORE_READ, error)
            ? gate_recorded(project, base.name, head.name, &view, &options->policy, error)
            : NULL;
    return print_gate(gate, options, error);
}

static int cmd_continuous(const Options *options, GError **error) {
    if (options->dry_run && !options->slurm)
        error_set(error,
                  "--dry-run prints the script of --slurm; `bstore run --dry-run` shows the plan");
    g_autoptr(Project) project =
        !*error && slurm_check_options(options, error) ? options_project(options, error) : NULL;
    if (!project || !project_require_benchmarks(project, error))
        return print_gate(NULL, options, error);
    char **revisions = options->arguments;
    bool has_base = g_strv_length(revisions) == 2;
    const Sides sides = {.revisions = {has_base ? revisions[0] : NULL, revisions[has_base]},
                         .folders = {options->folders[0], options->folders[1]}};
    return options->slurm ? pair_on_cluster(project, sides, options, error)
                          : pair_here(project, &sides, options, error);
}

const Command CONTINUOUS_COMMAND = {
    .name = "continuous",
    .summary = "build two revisions, measure them paired, and pass or fail",
    .arguments = "[[BASE] HEAD]",
    .most_arguments = 2,
    .description =
        "Builds both sides in worktrees and measures them in turns, so that the machine's\n"
        "noise meets both alike. Each cell gets pairs until it is settled or its budget ends.\n"
        "HEAD is by default the working tree, and BASE the commit where that left the main\n"
        "branch. Both sides are recorded. The exit status is that of `bstore gate`.",
    .options =
        "base-dir head-dir python launch-method show-stderr budget pairs repeat rounds "
        "machine backend device environment bench param metric smoke check-all record-unqualified "
        "all-metrics " GATE_OPTIONS " " SLURM_OPTIONS " dry-run format config store",
    .examples = "  bstore continuous\n"
                "  bstore continuous v2.0 main --threshold 2 --budget 10\n"
                "  bstore continuous --base-dir ../old --head-dir . --junit gate.xml\n",
    .run = cmd_continuous,
};

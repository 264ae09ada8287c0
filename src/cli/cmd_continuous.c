#include "cli/command.h"
#include "cli/print_gate.h"
#include "host/interrupt.h"
#include "work/continuous.h"

static int cmd_continuous(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_require_benchmarks(project, error))
        return print_gate(NULL, options, error);

    interrupt_catch();
    const Request request = options_request(options);
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_CONTINUOUS, error);
    if (!invocation)
        return print_gate(NULL, options, error);

    char **revisions = options->arguments;
    bool has_base = g_strv_length(revisions) == 2;
    const Sides sides = {{has_base ? revisions[0] : NULL, revisions[has_base]},
                         {options->folders[0], options->folders[1]}};
    GError *cause = NULL;
    Comparison *comparison = continuous_compare(
        invocation, &sides, options->policy.skip_if_no_baseline, &options->view, &cause);
    g_autoptr(Gate) gate = gate_new(comparison, cause, &options->policy, error);
    return print_gate(gate, options, error);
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
    .options = "base-dir head-dir python launch-method show-stderr budget pairs repeat "
               "rounds " GATE_OPTIONS
               " machine backend device environment bench param smoke record-unqualified "
               "all-metrics format config store",
    .examples = "  bstore continuous\n"
                "  bstore continuous v2.0 main --threshold 2 --budget 10\n"
                "  bstore continuous --base-dir ../old --head-dir . --junit gate.xml\n",
    .run = cmd_continuous,
};

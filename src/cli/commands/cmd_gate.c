/* `bstore gate`: passes or fails a CI job, on results that are already recorded. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/commands/regressed_rows.h"
#include "cli/output/print_comparison.h"
#include "cli/output/print_gate.h"
#include "compare/compare.h"
#include "compare/gate.h"
#include "host/interrupt.h"
#include "project/project.h"
#include "store/store.h"
#include "workflow/settle.h"

static bool check_arguments(const Options *options, GError **error) {
    guint count = g_strv_length(options->arguments);
    bool has_right_count = options->baseline ? count <= 1 : count == 2;
    if (!has_right_count)
        return error_set(error, "gate takes OLD NEW, or --baseline FILE with at most one revision");
    if (options->policy.allow_mismatch && !options->baseline)
        return error_set(error, "--allow-mismatch chooses an entry of a file; add --baseline FILE");
    return true;
}

/* Errors go through print_gate() too, so that the job's reports explain them. */
static int cmd_gate(const Options *options, GError **error) {
    if (!check_arguments(options, error))
        return print_gate(NULL, options, error);
    g_autoptr(Project) project = options_project_with_store(options, STORE_READ, error);
    if (!project)
        return print_gate(NULL, options, error);

    char **revisions = options->arguments;
    const ComparisonView *view = &options->view;
    g_autoptr(Gate) gate =
        options->baseline
            ? gate_baseline(project, options->baseline, revisions[0], view, &options->policy, error)
            : gate_recorded(project, revisions[0], revisions[1], view, &options->policy, error);
    if (gate && options->settle) {
        interrupt_catch();
        const MeasureRequest request = options_request(options);
        gate = settle_gate(project, &request, g_steal_pointer(&gate), view, error);
    }
    if (gate && gate->comparison)
        comparison_suggest_settling(gate->comparison, options);
    return explain_and_print_gate(project, gate, options, error);
}

const Command GATE_COMMAND = {
    .name = "gate",
    .summary = "pass or fail a CI job on recorded results",
    .arguments = "OLD NEW, or --baseline FILE [REV]",
    .max_arguments = 2,
    .description =
        "Compares two recorded revisions, or one (by default HEAD) with a baseline file. Exit\n"
        "1 means that a cell regressed, 3 that one is newly broken, and 2 that nothing was\n"
        "compared. Smoke cells, diagnostic metrics and cells that were not ok before are\n"
        "passed over.",
    .options = "baseline allow-mismatch settle budget pairs python " GATE_OPTIONS
               " machine backend device memory-fraction environment bench param metric format "
               "config store",
    .examples = "  bstore gate main HEAD --tolerance-pct 3\n"
                "  bstore gate main HEAD --settle\n"
                "  bstore gate --baseline bench/baseline.json --backend cuda --junit gate.xml\n"
                "  bstore gate HEAD~ HEAD --skip-if-no-baseline --advisory --format markdown\n",
    .run = cmd_gate,
};

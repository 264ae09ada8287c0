/* bstore exec [REV] [-- TOOL ARGUMENT...] */
#include "cli/commands/command.h"
#include "host/interrupt.h"
#include "workflow/by_hand.h"

static const double DEFAULT_SECONDS = 1;

static int cmd_exec(const Options *options, GError **error) {
    if (options->leading_arguments > 1) {
        error_set(error, "exec takes one revision; put -- before the tool, as in: bstore exec "
                         "--bench NAME -- gdb");
        return EXIT_CANNOT;
    }
    if (options->iterations && options->seconds > 0) {
        error_set(error, "give either --iterations or --seconds");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project =
        options_project_for_target(options, options->leading_arguments == 0, error);
    if (!project)
        return EXIT_CANNOT;
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    const ExecRequest exec = {
        .revision = options->leading_arguments == 1 ? options->arguments[0] : NULL,
        .tool = options->arguments + options->leading_arguments,
        .repetition = {.calls = options->iterations,
                       .seconds = options->seconds > 0 ? options->seconds : DEFAULT_SECONDS},
    };
    int status = 0;
    return exec_cell(project, &request, &exec, &status, error) ? status : EXIT_CANNOT;
}

const Command EXEC_COMMAND = {
    .name = "exec",
    .summary = "run one cell under a tool of your choice, such as gdb or nsys",
    .arguments = "[REV] [-- TOOL ARGUMENT...]",
    .max_arguments = G_MAXUINT,
    .description =
        "Builds the revision, by default this checkout, and starts the tool with the cell's\n"
        "command after its arguments. The cell has the variables of its device and its\n"
        "environment, and no time limit. The exit status is the tool's. Nothing is recorded.",
    .options = "bench param iterations seconds no-build python machine backend device "
               "memory-fraction environment "
               "config",
    .examples = "  bstore exec --bench parse --iterations 1 -- gdb\n"
                "  bstore exec v2.0 --bench axpy --param n=4096 --device cuda -- nsys profile\n"
                "  bstore exec --bench parse --seconds 5 -- perf stat -d\n",
    .run = cmd_exec,
};

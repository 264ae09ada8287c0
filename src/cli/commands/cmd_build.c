/* bstore build [REV] */
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "host/interrupt.h"
#include "workflow/by_hand.h"

static int cmd_build(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project_with_benchmarks(options, error);
    if (!project)
        return EXIT_CANNOT;
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_auto(GStrv) folders = build_revision(project, &request, options->arguments[0], error);
    if (!folders)
        return EXIT_CANNOT;
    terminal_clear();
    for (char **folder = folders; *folder; folder++)
        puts(*folder);
    return status_with_unmade(project, EXIT_SUCCESS, error);
}

const Command BUILD_COMMAND = {
    .name = "build",
    .summary = "build a revision, and print the path of its tree",
    .arguments = "[REV]",
    .max_arguments = 1,
    .description =
        "Builds the revision in a worktree, as `run` does, and prints a line for each\n"
        "environment: the folder in that tree which corresponds to the config's. A tree stays\n"
        "until three other revisions have been built. Without REV it builds this checkout.",
    .options = "environment python config",
    .examples = "  bstore build v2.0\n"
                "  objdump -d \"$(bstore build v2.0)/bench/sum\"\n",
    .run = cmd_build,
};

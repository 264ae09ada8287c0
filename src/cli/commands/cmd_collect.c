/* bstore collect */
#include "cli/commands/command.h"
#include "cli/commands/slurm.h"

static int cmd_collect(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    return project ? slurm_collect_tasks(project, NULL, options, error) : EXIT_CANNOT;
}

const Command COLLECT_COMMAND = {
    .name = "collect",
    .summary = "add the results of Slurm's tasks to the store",
    .description =
        "Imports what the tasks of `run --slurm` and `continuous --slurm` have left, and\n"
        "lists those that failed, with their logs. It may be run any number of times. Exit 2\n"
        "means that a task failed, and 3 that a cell or a build failed in one.",
    .options = "wait clear format config store",
    .examples = "  bstore collect\n"
                "  bstore collect --wait\n"
                "  bstore collect --clear\n",
    .run = cmd_collect,
};

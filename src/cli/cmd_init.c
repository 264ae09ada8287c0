#include "cli/command.h"
#include "work/starter.h"

#include <stdio.h>

static int cmd_init(const Options *options, GError **error) {
    const char *folder = options->arguments[0] ? options->arguments[0] : ".";
    g_auto(GStrv) paths = options->ci ? starter_write_workflows(options->ci, folder, error)
                                      : starter_write(folder, error);
    if (!paths)
        return EXIT_CANNOT;

    for (char **path = paths; *path; path++)
        printf("Wrote %s\n", *path);
    puts(options->ci
             ? "Set their runners, machine name and branch as their comments say, and commit them."
             : "Try it there with `bstore run --quick`. Then commit it, and record with `bstore "
               "run`.");
    return EXIT_SUCCESS;
}

const Command INIT_COMMAND = {
    .name = "init",
    .summary = "write a working starter project",
    .arguments = "[FOLDER]",
    .most_arguments = 1,
    .description =
        "Writes a bstore.json and a first benchmark in C; or with --ci, workflows that gate\n"
        "pull requests and publish the history. It overwrites nothing.",
    .options = "ci",
    .examples = "  bstore init\n"
                "  bstore init perf\n"
                "  bstore init --ci github\n",
    .run = cmd_init,
};

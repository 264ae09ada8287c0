#include "cli/command.h"
#include "work/starter.h"

#include <stdio.h>

static int cmd_init(const Options *options, GError **error) {
    g_auto(GStrv) paths = starter_write(options->arguments[0] ? options->arguments[0] : ".", error);
    if (!paths)
        return EXIT_CANNOT;

    for (char **path = paths; *path; path++)
        printf("Wrote %s\n", *path);
    puts("Try it there with `bstore run --quick`. Then commit it, and record with `bstore run`.");
    return EXIT_SUCCESS;
}

const Command INIT_COMMAND = {
    .name = "init",
    .summary = "write a working starter project",
    .arguments = "[FOLDER]",
    .most_arguments = 1,
    .description = "Writes a bstore.json and a first benchmark in C. It overwrites nothing.",
    .options = "",
    .examples = "  bstore init\n"
                "  bstore init perf\n",
    .run = cmd_init,
};

/* `bstore init`: writes a starter project, the bundled suite, or CI workflows. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "config/asv_conf.h"
#include "kinds/kind_table.h"
#include "project/init.h"

#include <stdio.h>

/* The config is read first, so that a mistake is reported with its line in asv's file. */
static int translate(const char *asv_path, GError **error) {
    g_autoptr(Project) project = project_open(asv_path, NULL, read_benchmark_entries, error);
    if (!project)
        return EXIT_CANNOT;
    if (project->config->python_error) {
        error_propagate(error, &project->config->python_error);
        return EXIT_CANNOT;
    }
    g_auto(GStrv) paths = init_translate_asv(asv_path, error);
    if (!paths)
        return EXIT_CANNOT;
    project_warn_of_unused_keys(project, &TERMINAL);
    printf("Wrote %s from %s\n", *paths, project->config->origin);
    puts("bstore reads only the new file from now on. Try it with `bstore run --quick`, and take "
         "asv's results over with `bstore import`.");
    return EXIT_SUCCESS;
}

static int cmd_init(const Options *options, GError **error) {
    if (options->suite && options->ci) {
        error_set(error, "give --suite or --ci, and run init again for the other");
        return EXIT_CANNOT;
    }
    const char *folder = options->arguments[0] ? options->arguments[0] : ".";
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL),
                    *asv_path = asv_conf_find(absolute);
    if (asv_path && !options->ci && !options->suite)
        return translate(asv_path, error);
    const char *source = options->source ? options->source : SOURCE_URL;
    g_auto(GStrv) paths = options->ci ? init_write_workflows(options->ci, source, folder, error)
                                      : init_write_project(folder, options->suite, error);
    if (!paths)
        return EXIT_CANNOT;

    for (char **path = paths; *path; path++)
        printf("Wrote %s\n", *path);
    const char *harness = options->suite ? NULL : init_find_harness(folder);
    if (options->ci && !*source)
        puts("This build does not know the address of bstore's repository. Give it to the jobs "
             "as BSTORE_SOURCE before you commit.");
    else if (options->ci)
        printf(
            "The jobs install bstore from %s. Read the first comments there before you commit.\n",
            source);
    else if (harness)
        printf("It runs this project's own benchmarks (%s). Try it with `bstore run --quick`. Then "
               "commit it, and record with `bstore run`.\n",
               harness);
    else
        printf("Try it there with `bstore run --quick%s`. Then commit it, and record with `bstore "
               "run`.\n",
               options->suite ? " --smoke" : "");
    return EXIT_SUCCESS;
}

const Command INIT_COMMAND = {
    .name = "init",
    .summary = "write a working starter project",
    .arguments = "[FOLDER]",
    .max_arguments = 1,
    .description =
        "Writes a bstore.json and a first benchmark in C; with --suite, workloads for every\n"
        "device; or with --ci, workflows that gate pull requests and publish the history.\n"
        "Beside an asv.conf.json, it translates that instead. In a project with benchmarks in\n"
        "Rust, Go, JMH, vitest or pytest, it writes a config for those. It overwrites nothing.",
    .options = "suite ci source",
    .examples = "  bstore init\n"
                "  bstore init perf\n"
                "  bstore init --suite devices\n"
                "  bstore init --ci github\n",
    .run = cmd_init,
};

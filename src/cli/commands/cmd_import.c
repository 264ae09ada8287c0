#include "cli/commands/command.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "config/asv_conf.h"
#include "host/files.h"
#include "manage/import.h"
#include "measure/journal.h"

static bool read_overrides(const Options *options, ImportOverrides *overrides, GError **error) {
    const Filter *filter = &options->selection.filter;
    if ((filter->devices && filter->devices[1]) ||
        (filter->environments && filter->environments[1]))
        return error_set(error, "results are filed under one --device and one --environment");
    *overrides =
        (ImportOverrides){.machine = filter->machine,
                          .device = filter->devices ? *filter->devices : NULL,
                          .environment = filter->environments ? *filter->environments : NULL,
                          .commit = options->commit};
    return true;
}

static int cmd_import(const Options *options, GError **error) {
    ImportOverrides overrides = {0};
    g_autoptr(Project) project =
        read_overrides(options, &overrides, error) ? options_project(options, error) : NULL;
    if (!project)
        return EXIT_CANNOT;
    g_autofree char *folder = asv_results_folder(project->config->directory);
    g_autofree char *own = folder ? files_shorten(folder) : NULL;
    char **paths = *options->arguments ? options->arguments : (char *[]){own, NULL};
    if (!*paths) {
        error_set(error, "name the files or folders to import; there is no " ASV_CONF_NAME
                         " here to tell them");
        return EXIT_CANNOT;
    }
    Imported imported = {0};
    bool is_done =
        import_paths(project, paths, options->from, &overrides, &TERMINAL, &imported, error);
    bool has_removals = false;
    if (is_done && imported.written.present > 0)
        is_done = store_has_removals(project->store, &has_removals, error);
    if (has_removals)
        TERMINAL.say("What `bstore rm` removed stays out of view; `bstore show --notes` lists "
                     "that, for --undo.");
    if (is_done && project->store)
        journals_recover(project->store, &TERMINAL);
    print_write_counts(&imported.written, imported.refused, "file", options->format);
    return is_done && imported.refused == 0 ? EXIT_SUCCESS : EXIT_CANNOT;
}

const Command IMPORT_COMMAND = {
    .name = "import",
    .summary = "add results of asv and other harnesses, and receipts",
    .arguments = "[PATH...]",
    .most_arguments = G_MAXUINT,
    .description =
        "Reads files and folders of asv, Google Benchmark, nvbench, hyperfine,\n"
        "pytest-benchmark, Go, github-action-benchmark and VMAF, plain CSV, and receipts. In\n"
        "an asv project, PATH is by default its results. --machine, --device and\n"
        "--environment refile results; --commit is for files that name none, which otherwise\n"
        "go under HEAD. Importing again adds nothing. Exit 2 means that a file was refused;\n"
        "the rest are in.",
    .options = "from machine device environment commit format config store",
    .examples = "  bstore import\n"
                "  bstore import results/box-a100 --machine box --device cuda:nvidia-a100\n"
                "  bstore import out.json --commit v2.1\n",
    .run = cmd_import,
};

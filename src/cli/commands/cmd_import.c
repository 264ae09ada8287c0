/* `bstore import`: adds other tools' result files, and receipts, to the store. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "config/asv_conf.h"
#include "host/files.h"
#include "manage/import.h"
#include "manage/import_context.h"
#include "measure/journal.h"
#include "project/filter.h"
#include "project/project.h"
#include "store/store.h"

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

/* Returns the paths on the command line or, without any, the results folder of an asv project. */
static GStrv paths_to_import(const Project *project, const Options *options, GError **error) {
    if (options->arguments[0])
        return g_strdupv(options->arguments);
    g_autofree char *folder = asv_results_folder(project->config->directory);
    if (!folder) {
        error_set(error, "name the files or folders to import; there is no " ASV_CONF_NAME
                         " here to tell them");
        return NULL;
    }
    g_autofree char *path = files_shorten(folder);
    return g_strdupv((char *[]){path, NULL});
}

/* Someone who imports runs again may be trying to get back what `bstore rm` hid. */
static bool mention_removals(Store *store, GError **error) {
    bool has_removals = false;
    if (!store_has_removals(store, &has_removals, error))
        return false;
    if (has_removals)
        TERMINAL.say("What `bstore rm` removed stays out of view; `bstore show --notes` lists "
                     "that, for --undo.");
    return true;
}

static int cmd_import(const Options *options, GError **error) {
    ImportOverrides overrides = {0};
    if (!read_overrides(options, &overrides, error))
        return EXIT_CANNOT;
    g_autoptr(Project) project = options_project(options, error);
    if (!project)
        return EXIT_CANNOT;
    g_auto(GStrv) paths = paths_to_import(project, options, error);
    if (!paths)
        return EXIT_CANNOT;

    ImportCounts imported = {0};
    bool is_done =
        import_paths(project, paths, options->from, &overrides, &TERMINAL, &imported, error);
    if (is_done && imported.written.present > 0)
        is_done = mention_removals(project->store, error);
    if (is_done && project->store)
        journals_recover(project->store, &TERMINAL);

    /* The counts are printed after a failure too, since earlier batches stay in the store. */
    print_write_counts(&imported.written, imported.refused, "file", options->format);
    return is_done && imported.refused == 0 ? EXIT_SUCCESS : EXIT_CANNOT;
}

const Command IMPORT_COMMAND = {
    .name = "import",
    .summary = "add results of asv and other harnesses, and receipts",
    .arguments = "[PATH...]",
    .max_arguments = G_MAXUINT,
    .description =
        "Reads receipts, plain CSV, and the results of asv and of many other harnesses, which\n"
        "docs/importing.md lists. PATH is a file, a folder, or - for standard input. In an asv\n"
        "project, it is by default the results. --machine, --device and --environment refile\n"
        "results; --commit is for files that name none, which otherwise go under HEAD.\n"
        "Importing again adds nothing. Exit 2 means that a file was refused; the rest are in.",
    .options = "from machine device environment commit format config store",
    .examples = "  bstore import\n"
                "  bstore import results/box-a100 --machine box --device cuda:nvidia-a100\n"
                "  bstore import out.json --commit v2.1\n"
                "  go test -bench . | bstore import -\n",
    .run = cmd_import,
};

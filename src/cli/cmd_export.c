#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "host/files.h"
#include "work/transfer.h"

#include <glib/gstdio.h>

static bool is_store(const Project *project, const char *path) {
    GStatBuf store, file;
    return g_stat(project->store_path, &store) == 0 && g_stat(path, &file) == 0 &&
           store.st_dev == file.st_dev && store.st_ino == file.st_ino;
}

typedef struct {
    Store *store;
    GStrv ids;
} Export;

static bool print_receipts(FILE *stream, void *data, GError **error) {
    const Export *export = data;
    return transfer_export(export->store, export->ids, stream, error);
}

static bool write_receipts(const Project *project, GStrv ids, const char *path, GError **error) {
    Export export = {project->store, ids};
    if (!*ids)
        return error_set(error, "%s has no runs that match; `bstore show` lists its revisions",
                         project->store_path);
    if (path && is_store(project, path))
        return error_set(error, "%s is the store itself; name another file", path);
    return path ? files_print(path, print_receipts, &export, error)
                : print_receipts(stdout, &export, error);
}

static int cmd_export(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;
    const Filter *filter = &options->scope.filter;
    bool is_whole =
        !options->arguments[0] && !filter->machine && !filter->devices && !filter->environments;
    g_auto(GStrv) ids = is_whole ? store_run_ids(project->store, error)
                                 : transfer_choose(project, options->arguments[0], filter, error);
    if (!ids || !write_receipts(project, ids, options->output, error))
        return EXIT_CANNOT;
    TERMINAL.say("Exported %u run%s.", g_strv_length(ids), text_plural(g_strv_length(ids)));
    return EXIT_SUCCESS;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .summary = "write runs as receipts, which `import` reads with nothing lost",
    .arguments = "[REV or A..B]",
    .most_arguments = 1,
    .description =
        "Writes a line of JSON for each run, with its SHA-256, and for each note of `rm` and\n"
        "`rename`. Without --output they go to stdout.",
    .options = "output machine device environment config store",
    .examples = "  bstore export --output all.jsonl\n"
                "  bstore export HEAD --device cuda >receipts.jsonl\n",
    .run = cmd_export,
};

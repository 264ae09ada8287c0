#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "work/transfer.h"

#include <glib/gstdio.h>

static bool is_store(const Project *project, const char *path) {
    GStatBuf store, file;
    return g_stat(project->store_path, &store) == 0 && g_stat(path, &file) == 0 &&
           store.st_dev == file.st_dev && store.st_ino == file.st_ino;
}

static bool write_file(const Project *project, char *const *ids, const char *path, GError **error) {
    if (is_store(project, path))
        return error_set(error, "%s is the store itself; name another file", path);
    FILE *file = fopen(path, "we");
    if (!file)
        return error_set_errno(error, "write", path);
    bool is_exported = transfer_export(project->store, ids, file, error), has_failed = ferror(file);
    has_failed |= fclose(file) != 0;
    return is_exported && (!has_failed || error_set_errno(error, "write", path));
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
    if (ids && !*ids)
        error_set(error, "%s has no runs that match; `bstore show` lists its revisions",
                  project->store_path);
    if (!ids || !*ids ||
        !(options->output ? write_file(project, ids, options->output, error)
                          : transfer_export(project->store, ids, stdout, error)))
        return EXIT_CANNOT;
    TERMINAL.say("Exported %u run%s.", g_strv_length(ids), text_plural(g_strv_length(ids)));
    return EXIT_SUCCESS;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .summary = "write runs as receipts, which `import` reads with nothing lost",
    .arguments = "[REV or A..B]",
    .most_arguments = 1,
    .description = "Writes a line of JSON for each run, with its SHA-256, and for each note of "
                   "`rm` and `rename`.\n"
                   "Without --output they go to stdout.",
    .options = "output machine device environment config store",
    .examples = "  bstore export --output all.jsonl\n"
                "  bstore export HEAD --device cuda >receipts.jsonl\n",
    .run = cmd_export,
};

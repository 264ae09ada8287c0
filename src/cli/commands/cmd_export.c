/* `bstore export`: writes stored runs and notes as receipts. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "manage/export.h"
#include "project/project.h"
#include "store/store.h"

static int cmd_export(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project_with_store(options, STORE_SALVAGE, error);
    if (!project)
        return EXIT_CANNOT;
    g_autoptr(Export) export =
        export_new(project, options->arguments[0], &options->selection.filter, &TERMINAL, error);
    if (!export)
        return EXIT_CANNOT;
    if (export->runs->len == 0 && !export->found_damage) {
        error_set(error, "%s has no runs that match; `bstore show` lists its revisions",
                  project->store_path);
        return EXIT_CANNOT;
    }

    if (!options->output)
        export_print(export, stdout);
    else if (!export_write(export, options->output, error))
        return EXIT_CANNOT;
    TERMINAL.say("Exported %u run%s.", export->written, text_plural(export->written));
    if (export->found_damage) {
        error_set(error,
                  "%s is damaged, so that is only what is readable; import it into a new store",
                  project->store_path);
        return EXIT_CANNOT;
    }
    return EXIT_SUCCESS;
}

const Command EXPORT_COMMAND = {
    .name = "export",
    .summary = "write runs as receipts, which `import` reads with nothing lost",
    .arguments = "[REV or A..B]",
    .max_arguments = 1,
    .description =
        "Writes a line of JSON for each run, with its SHA-256, and for each note of `rm` and\n"
        "`rename`. Without --output they go to stdout. Of a damaged store it writes what is\n"
        "readable, and exits 2.",
    .options = "output machine device environment config store",
    .examples = "  bstore export --output all.jsonl\n"
                "  bstore export HEAD --device cuda >receipts.jsonl\n",
    .run = cmd_export,
};

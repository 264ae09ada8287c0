/* `bstore verify`: checks the store, or files of receipts, against their digests. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "formats/formats.h"
#include "formats/import_builder.h"
#include "project/project.h"
#include "store/store.h"
#include "store/verify.h"

/* Reading a receipt checks its digest. A damaged file does not stop the others. */
static int verify_receipts(char **paths) {
    int status = EXIT_SUCCESS;
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(ImportBuilder) contents = formats_read(*path, "receipt", NULL, &cause);
        if (!contents) {
            terminal_error(cause->message);
            status = EXIT_CANNOT;
            continue;
        }
        g_autofree char *name = text_printable(*path);
        guint runs = contents->runs->len;
        printf("%s is whole: %u run%s.\n", name, runs, text_plural(runs));
    }
    return status;
}

static int verify_store(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;
    const Verification verification = store_verify(project->store);
    g_auto(GStrv) problems = verification.problems;
    for (char **problem = problems; *problem; problem++)
        terminal_error(*problem);
    if (*problems) {
        error_set(error,
                  "%s is damaged; restore it from a copy, or save what is readable with: bstore "
                  "export --output saved.jsonl",
                  project->store_path);
        return EXIT_CANNOT;
    }
    g_autofree char *name = text_printable(project->store_path);
    printf("%s is whole: %u run%s with %" G_GUINT64_FORMAT " result%s.\n", name, verification.runs,
           text_plural(verification.runs), verification.results, text_plural(verification.results));
    return EXIT_SUCCESS;
}

static int cmd_verify(const Options *options, GError **error) {
    if (options->arguments[0])
        return verify_receipts(options->arguments);
    return verify_store(options, error);
}

const Command VERIFY_COMMAND = {
    .name = "verify",
    .summary = "check the store, or receipts, against their digests",
    .arguments = "[RECEIPTS...]",
    .max_arguments = G_MAXUINT,
    .description =
        "Checks the database and the SHA-256 of every run in it; or that of every receipt in\n"
        "the files named. Exit 2 means that something is damaged.",
    .options = "config store",
    .examples = "  bstore verify\n"
                "  bstore verify receipts.jsonl\n",
    .run = cmd_verify,
};

/* `bstore verify`: checks the store, or files of receipts, against their digests. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "formats/receipt_stream.h"
#include "manage/verify.h"
#include "project/project.h"
#include "store/store.h"

/* Reading a receipt checks its digest. A damaged file does not stop the others. */
static int verify_receipts(char **paths) {
    int status = EXIT_SUCCESS;
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(ReceiptStream) receipts = receipt_stream_open(*path, &cause);
        if (!receipts) {
            terminal_error(cause->message);
            status = EXIT_CANNOT;
            continue;
        }
        g_autofree char *name = text_printable(*path);
        guint runs = receipt_stream_run_count(receipts);
        printf("%s is whole: %u run%s.\n", name, runs, text_plural(runs));
    }
    return status;
}

static int verify_store(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    StoreMode mode = options->rebuild ? STORE_WRITE_EXISTING : STORE_READ;
    if (!project || !project_open_store(project, mode, error) ||
        (options->rebuild && !project_rebuild(project, error)))
        return EXIT_CANNOT;
    const Verification verification = project_verify(project);
    g_auto(GStrv) problems = verification.problems;
    for (char **problem = problems; *problem; problem++)
        terminal_error(*problem);
    if (*problems) {
        error_set(error, "%s is damaged; %s", project->store_path,
                  verification.rebuildable == g_strv_length(problems)
                      ? "its runs are whole, so mend it with: bstore verify --rebuild"
                      : "restore it from a copy, or save what is readable with: bstore export "
                        "--output saved.jsonl");
        return EXIT_CANNOT;
    }
    g_autofree char *name = text_printable(project->store_path);
    printf("%s is whole: %u run%s with %" G_GUINT64_FORMAT " result%s.\n", name, verification.runs,
           text_plural(verification.runs), verification.results, text_plural(verification.results));
    return EXIT_SUCCESS;
}

static int cmd_verify(const Options *options, GError **error) {
    if (options->arguments[0] && options->rebuild) {
        error_set(error, "--rebuild is for the store; name that with --store");
        return EXIT_CANNOT;
    }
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
        "Checks the database, the SHA-256 of every run in it, its commits and its derived\n"
        "tables; or the SHA-256 of every receipt in the files named. Exit 2 means that\n"
        "something is damaged.",
    .options = "rebuild config store",
    .examples = "  bstore verify\n"
                "  bstore verify --rebuild\n"
                "  bstore verify receipts.jsonl\n",
    .run = cmd_verify,
};

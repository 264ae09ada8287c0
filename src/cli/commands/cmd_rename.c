/* `bstore rename`: adds a note that renames a benchmark, machine, device or environment, or takes a
 * note back. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/options/option_values.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "manage/edit.h"
#include "model/note.h"
#include "project/project.h"
#include "store/store.h"

static Note *make_note(Store *store, const Options *options, GError **error) {
    char **words = options->arguments;
    guint count = g_strv_length(words);
    if (options->undo && count == 0)
        return edit_undo(store, options->undo, error);

    int kind = count == 3 ? text_index(NAME_KINDS, words[0]) : NAME_BENCHMARK;
    if (options->undo || count < 2 || kind < 0) {
        error_set(error, "rename takes OLD NEW, after benchmark, machine, device or environment; "
                         "or --undo alone");
        return NULL;
    }
    const char *from = words[count - 2];
    g_autofree char *to = NULL;
    if (!parse_name(words[count - 1], (void *)&to, error))
        return NULL;
    return edit_rename(store, (NameKind)kind, from, to, &options->selection.filter, error);
}

/* Warns if the note gives one name to two benchmarks that some run has both of. */
static bool warn_of_collision(Store *store, const Note *note, GError **error) {
    if (note->action != ACTION_RENAME || note->kind != NAME_BENCHMARK)
        return true;
    bool share_run = false;
    if (!store_benchmarks_share_run(store, note->from, note->to, &share_run, error))
        return false;
    if (share_run)
        TERMINAL.warn("some runs have both benchmarks; where they share a cell, only one result "
                      "stays in view");
    return true;
}

static int cmd_rename(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    StoreMode mode = options->dry_run ? STORE_READ : STORE_WRITE_EXISTING;
    if (!project || !project_open_store(project, mode, error))
        return EXIT_CANNOT;

    g_autoptr(Note) note = make_note(project->store, options, error);
    if (!note || !warn_of_collision(project->store, note, error))
        return EXIT_CANNOT;
    return add_and_report_note(project, g_steal_pointer(&note), options, error);
}

const Command RENAME_COMMAND = {
    .name = "rename",
    .summary = "rename a benchmark, machine, device or environment, and so join two series",
    .arguments = "[KIND] OLD NEW",
    .max_arguments = 3,
    .description =
        "KIND is benchmark (the default), machine, device or environment. It adds a note,\n"
        "which holds for later runs under the old name too, until --undo takes it back. The\n"
        "options narrow it, and take whole names.",
    .options = "machine device environment dry-run undo config store",
    .examples = "  bstore rename fft_radix2 fft\n"
                "  bstore rename device unknown cuda:nvidia-a100 --machine box\n",
    .run = cmd_rename,
};

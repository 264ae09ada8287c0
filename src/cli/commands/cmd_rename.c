/* `bstore rename`: adds a note that renames a benchmark, machine, device, environment or version,
 * or takes a note back. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/options/option_values.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "manage/edit.h"
#include "manage/join_versions.h"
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
        error_set(error,
                  "rename takes OLD NEW, after benchmark, machine, device, environment or version; "
                  "or --undo alone");
        return NULL;
    }
    const char *from = words[count - 2];
    g_autofree char *to = NULL;
    if (!parse_name(words[count - 1], (void *)&to, error))
        return NULL;
    const Filter *filter = &options->selection.filter;
    bool names_context = filter->machine || filter->devices || filter->environments;
    if (kind == NAME_VERSION ? names_context : filter->benches != NULL) {
        error_set(error, "only --bench narrows the rename of a version, and it narrows no other");
        return NULL;
    }
    return kind == NAME_VERSION ? join_versions(store, from, to, filter, error)
                                : edit_rename(store, (NameKind)kind, from, to, filter, error);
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
    .summary = "join two series, by renaming a benchmark, a part of its context, or a version",
    .arguments = "[KIND] OLD NEW",
    .max_arguments = 3,
    .description =
        "KIND is benchmark (the default), machine, device, environment or version. It adds a\n"
        "note, which holds for later runs under the old name too, until --undo takes it back.\n"
        "The options narrow it, and take whole names. Renaming a version declares that an\n"
        "edited benchmark measures the same as before; the start of each version will do.",
    .options = "machine device environment bench dry-run undo config store",
    .examples = "  bstore rename fft_radix2 fft\n"
                "  bstore rename device unknown cuda:nvidia-a100 --machine box\n"
                "  bstore rename version 3f9c2ab1 77d01e5c\n",
    .run = cmd_rename,
};

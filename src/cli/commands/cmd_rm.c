/* `bstore rm`: adds a note that hides runs or some of their benchmarks, or takes a note back. */
#include "base/error.h"
#include "cli/commands/command.h"
#include "cli/output/print_store.h"
#include "manage/edit.h"
#include "model/note.h"
#include "project/filter.h"
#include "project/project.h"
#include "store/store.h"

static int cmd_rm(const Options *options, GError **error) {
    const Filter *filter = &options->selection.filter;
    const char *revision = options->arguments[0];
    bool removes = revision || options->run_ids || !filter_is_empty(filter);
    bool undoes = options->undo != NULL;
    if ((removes && undoes) || (!removes && !undoes)) {
        error_set(error, "say what to remove, with a revision or options; or give --undo alone");
        return EXIT_CANNOT;
    }
    StoreMode mode = options->dry_run ? STORE_READ : STORE_WRITE_EXISTING;
    g_autoptr(Project) project = options_project_with_store(options, mode, error);
    if (!project)
        return EXIT_CANNOT;

    Note *note = undoes ? edit_undo(project->store, options->undo, error)
                        : edit_remove(project, revision, options->run_ids, filter, error);
    if (!note)
        return EXIT_CANNOT;
    return add_and_report_note(project, note, options, error);
}

const Command RM_COMMAND = {
    .name = "rm",
    .summary = "take runs, or some of their benchmarks, out of view",
    .arguments = "[REV or A..B]",
    .max_arguments = 1,
    .description =
        "Adds a note that hides the runs chosen from every reader. Nothing is deleted, so\n"
        "--undo can take it back, and a merge or import does not. Runs that are recorded\n"
        "later stay in view.",
    .options = "run machine device environment bench dry-run undo yes config store",
    .examples = "  bstore rm HEAD --machine laptop\n"
                "  bstore rm --bench '^old_' --dry-run\n"
                "  bstore rm --undo 3f9c2ab1\n",
    .run = cmd_rm,
};

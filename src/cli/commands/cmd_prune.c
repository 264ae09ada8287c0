/* `bstore prune`: says what it would delete, and with --yes deletes it. */
#include "cli/commands/command.h"
#include "cli/output/print_store.h"
#include "history/thinning.h"
#include "manage/prune.h"

enum { SECONDS_PER_DAY = 24 * 3600 };

static int cmd_prune(const Options *options, GError **error) {
    bool applies = options->yes && !options->dry_run;
    g_autoptr(Project) project =
        options_project_with_store(options, applies ? STORE_WRITE_EXISTING : STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;

    gint64 cutoff = G_MININT64;
    g_autoptr(History) history = NULL;
    g_autoptr(GPtrArray) thinned = NULL;
    if (options->older_than > 0) {
        cutoff = g_get_real_time() / G_USEC_PER_SEC - (gint64)options->older_than * SECONDS_PER_DAY;
        history = history_load(project, error);
        thinned = history ? thinning_choose(history, project, cutoff, error) : NULL;
    } else {
        thinned = g_ptr_array_new();
    }
    g_autoptr(PrunePlan) plan = thinned ? prune_plan_make(project, thinned, cutoff, error) : NULL;
    if (!plan || (applies && !prune_apply(project, plan, error)))
        return EXIT_CANNOT;
    print_prune_plan(plan, applies, options->older_than > 0);
    return EXIT_SUCCESS;
}

const Command PRUNE_COMMAND = {
    .name = "prune",
    .summary = "free the space of removed runs, and thin old history",
    .description =
        "Deletes the runs that `bstore rm` has removed, with their artifacts. With --older-than,\n"
        "it also deletes old artifacts, and thins old history to about a commit a week. Tags\n"
        "and steps keep their runs. Without --yes, it only says what it would do. It cannot be\n"
        "undone, and a merge or import does not bring the runs back.",
    .options = "older-than dry-run yes config store",
    .examples = "  bstore prune\n"
                "  bstore prune --older-than 180 --yes\n",
    .run = cmd_prune,
};

/* `bstore merge`: adds the contents of other stores to the project's. A store that cannot be merged
 * is reported, and the others are still added. */
#include "cli/commands/command.h"
#include "cli/output/print_store.h"
#include "cli/output/terminal.h"
#include "measure/journal.h"
#include "project/project.h"
#include "store/merge.h"
#include "store/store.h"

static int cmd_merge(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_WRITE, error))
        return EXIT_CANNOT;
    WriteCounts written = {0};
    guint refused = 0;
    for (char **path = options->arguments; *path; path++) {
        g_autoptr(GError) cause = NULL;
        if (!store_merge(project->store, *path, &written, &cause)) {
            terminal_error(cause->message);
            refused++;
        }
    }
    journals_recover(project->store, &TERMINAL);
    print_write_counts(&written, refused, "store", options->format);
    return refused == 0 ? EXIT_SUCCESS : EXIT_CANNOT;
}

const Command MERGE_COMMAND = {
    .name = "merge",
    .summary = "add all that other stores hold",
    .arguments = "STORE...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .description =
        "Adds the runs, commits and notes of each STORE, which is verified first and left as\n"
        "it is. Merging again, or in another order, changes nothing.",
    .options = "format config store",
    .examples = "  bstore merge node1.db node2.db\n"
                "  bstore merge --store all.db jobs/*/results.db\n",
    .run = cmd_merge,
};

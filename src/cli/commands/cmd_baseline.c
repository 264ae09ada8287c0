/* `bstore baseline`: writes a revision's results to a file that `gate --baseline` compares with. */
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "compare/baseline.h"
#include "project/project.h"
#include "project/revision_results.h"
#include "store/store.h"

static void say_outcome(const RevisionResults *revision, const char *path,
                        const BaselineCounts *counts) {
    g_autofree char *label = revision_results_label(revision);
    TERMINAL.say("Wrote %u result%s of %s to %s, in %u entr%s.", counts->results,
                 text_plural(counts->results), label, path, counts->entries,
                 counts->entries == 1 ? "y" : "ies");
    if (counts->kept_entries > 0)
        TERMINAL.say("Entries kept for other devices or environments: %u.", counts->kept_entries);
    if (counts->without_variance > 0)
        TERMINAL.warn("for %u of them, the store cannot tell how much whole runs vary, so a gate "
                      "may take noise for a change. Run `bstore run` a few more times, and write "
                      "the file again",
                      counts->without_variance);
}

static int cmd_baseline(const Options *options, GError **error) {
    if (!options->output) {
        error_set(error, "name the file to write, as in: bstore baseline --output baseline.json");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project_with_store(options, STORE_READ, error);
    if (!project)
        return EXIT_CANNOT;

    g_autoptr(RevisionResults) revision =
        revision_results_load(project, options->arguments[0], error);
    if (!revision || !revision_results_require_results(revision, error))
        return EXIT_CANNOT;

    BaselineCounts counts = {0};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!baseline_write(project->store, revision, &options->selection.filter, options->output,
                        &counts, warnings, error))
        return EXIT_CANNOT;
    say_outcome(revision, options->output, &counts);
    EACH(const char, warning, warnings)
        TERMINAL.warn("%s", warning);
    return EXIT_SUCCESS;
}

const Command BASELINE_COMMAND = {
    .name = "baseline",
    .summary = "write a revision's results to a file that a gate can compare with",
    .arguments = "[REV] --output FILE",
    .max_arguments = 1,
    .description =
        "Writes an entry for each device model and environment of REV (by default HEAD), with\n"
        "each cell's value and its spread over all stored runs. The file is for committing.\n"
        "What it has of other devices, environments and cells than those chosen stays as it\n"
        "is.",
    .options = "output machine backend device environment bench param config store",
    .examples =
        "  bstore baseline --output bench/baseline.json\n"
        "  bstore baseline v2.1 --backend cuda --bench '^fft' --output bench/baseline.json\n",
    .run = cmd_baseline,
};

#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/output/terminal.h"
#include "compare/baseline.h"

static void say_outcome(const Snapshot *snapshot, const char *path, const Filed *filed) {
    g_autofree char *label = snapshot_label(snapshot);
    TERMINAL.say("Wrote %u result%s of %s to %s, in %u entr%s.", filed->results,
                 text_plural(filed->results), label, path, filed->entries,
                 filed->entries == 1 ? "y" : "ies");
    if (filed->kept_entries > 0)
        TERMINAL.say("Entries kept for other devices or environments: %u.", filed->kept_entries);
    if (filed->without_spread > 0)
        TERMINAL.warn("for %u of them, the store cannot tell how much whole runs vary, so a gate "
                      "may take noise for a change. Run `bstore run` a few more times, and write "
                      "the file again",
                      filed->without_spread);
}

static int cmd_baseline(const Options *options, GError **error) {
    if (!options->output) {
        error_set(error, "name the file to write, as in: bstore baseline --output baseline.json");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options_project(options, error);
    if (!project || !project_open_store(project, STORE_READ, error))
        return EXIT_CANNOT;

    g_autoptr(Snapshot) snapshot = snapshot_load(project, options->arguments[0], error);
    Filed filed = {0};
    if (!snapshot || !snapshot_require_results(snapshot, error) ||
        !baseline_write(project->store, snapshot, &options->scope.filter, options->output, &filed,
                        error))
        return EXIT_CANNOT;
    say_outcome(snapshot, options->output, &filed);
    return EXIT_SUCCESS;
}

const Command BASELINE_COMMAND = {
    .name = "baseline",
    .summary = "write a revision's results to a file that a gate can compare with",
    .arguments = "[REV] --output FILE",
    .most_arguments = 1,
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

/* bstore profile [REV] */
#include "cli/commands/command.h"
#include "cli/output/print_profiles.h"
#include "host/interrupt.h"
#include "workflow/profile_revision.h"

static int cmd_profile(const Options *options, GError **error) {
    if (options->stored && options->settings.profiler) {
        error_set(error, "--stored runs no profiler; leave out either it or --with");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options->stored
                                     ? options_project_with_store(options, STORE_READ, error)
                                     : options_project_with_benchmarks(options, error);
    if (!project)
        return EXIT_CANNOT;
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    const char *revision = options->arguments[0];
    g_autoptr(ProfiledCells) profiled =
        options->stored ? profile_stored(project, &options->selection.filter, revision, error)
                        : profile_revision(project, &request, revision, error);
    return profiled && print_profiles(profiled, project, options, error) ? EXIT_SUCCESS
                                                                         : EXIT_CANNOT;
}

const Command PROFILE_COMMAND = {
    .name = "profile",
    .summary = "show in which functions a revision's benchmarks spend their time",
    .arguments = "[REV]",
    .max_arguments = 1,
    .description =
        "Builds the revision, by default this checkout, and profiles the timed loop of each\n"
        "cell chosen. It lists the most costly functions, and writes a flame graph. Nothing is\n"
        "recorded; `bstore run --profile` stores profiles.",
    .options = "bench param with stored folded output all no-build python machine backend device "
               "environment format config store",
    .examples = "  bstore profile --bench parse\n"
                "  bstore profile v2.0 --bench parse --with perf\n"
                "  bstore profile v2.0 --stored --bench parse --folded >parse.folded\n",
    .run = cmd_profile,
};

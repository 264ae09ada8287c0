/* bstore profile [BENCHMARK] [REV] */
#include "base/text.h"
#include "cli/commands/command.h"
#include "cli/options/option_values.h"
#include "cli/output/print_profiles.h"
#include "host/interrupt.h"
#include "workflow/profile_revision.h"

#include <string.h>

static int profile(Project *project, const Options *options, const Selection *selection,
                   const char *revision, GError **error) {
    interrupt_catch();
    MeasureRequest request = options_request(options);
    request.selection = selection;
    g_autoptr(ProfiledCells) profiled =
        options->stored ? profile_stored(project, &selection->filter, revision, error)
                        : profile_revision(project, &request, revision, error);
    return profiled && print_profiles(profiled, project, options, error) ? EXIT_SUCCESS
                                                                         : EXIT_CANNOT;
}

/* asv's order is BENCHMARK [REV]. A single word is a benchmark if it is named as asv's are. */
static bool names_benchmark(char *const *words) {
    static const char ASV_NAME[] =
        "^([\\w.]+\\.)?(time|timeraw|track|mem|peakmem)_\\w+(\\(.*)?$|\\.Time[A-Z_]\\w*$";
    return words[0] && (words[1] || g_regex_match_simple(ASV_NAME, words[0], 0, 0));
}

static int cmd_profile(const Options *options, GError **error) {
    if (options->stored && options->settings.profiler) {
        error_set(error, "--stored runs no profiler; leave out either it or --with");
        return EXIT_CANNOT;
    }
    char *const *words = options->arguments;
    const char *benchmark = names_benchmark(words) ? words[0] : NULL;
    const char *revision = benchmark ? words[1] : words[0];
    if (benchmark && (options->selection.filter.benches || strchr(benchmark, '('))) {
        error_set(error,
                  "name the benchmark once, and choose among its cells with --param NAME=VALUE");
        return EXIT_CANNOT;
    }
    g_autoptr(Project) project = options->stored
                                     ? options_project_with_store(options, STORE_READ, error)
                                     : options_project_for_target(options, !revision, error);
    if (!project)
        return EXIT_CANNOT;
    if (!benchmark)
        return profile(project, options, &options->selection, revision, error);

    g_autofree char *pattern = text_exact_pattern(benchmark);
    g_autoptr(GPtrArray) benches = NULL;
    Selection selection = options->selection;
    if (!parse_regex(pattern, (void *)&benches, error))
        return EXIT_CANNOT;
    selection.filter.benches = benches;
    return profile(project, options, &selection, revision, error);
}

const Command PROFILE_COMMAND = {
    .name = "profile",
    .summary = "show in which functions a revision's benchmarks spend their time",
    .arguments = "[BENCHMARK] [REV]",
    .max_arguments = 2,
    .description =
        "Builds the revision, by default this checkout, and profiles the timed loop of each\n"
        "cell chosen. It lists the most costly functions, and writes a flame graph. Nothing is\n"
        "recorded; `bstore run --profile` stores profiles. As in asv, a benchmark's whole name\n"
        "may come first, in place of --bench.",
    .options = "bench param with stored folded output all no-build python machine backend device "
               "memory-fraction "
               "environment format config store",
    .examples = "  bstore profile --bench parse\n"
                "  bstore profile v2.0 --bench parse --with perf\n"
                "  bstore profile v2.0 --stored --bench parse --folded >parse.folded\n",
    .run = cmd_profile,
};

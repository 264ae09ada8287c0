/* bstore calibrate */
#include "cli/commands/command.h"
#include "cli/output/print_calibration.h"
#include "host/interrupt.h"
#include "kinds/kind_table.h"

static int exit_status(const Calibration *calibration, GError **error) {
    bool has_values = false;
    for (guint i = 0; i < calibration->detectable_changes->len; i++) {
        Status status =
            g_array_index(calibration->detectable_changes, MinDetectableChange, i).result->status;
        if (status_is_failure(status))
            return EXIT_BROKEN;
        has_values |= status == STATUS_OK;
    }
    if (has_values)
        return EXIT_SUCCESS;
    error_set(error, "nothing was measured: every cell was skipped, for the reasons shown");
    return EXIT_CANNOT;
}

static int cmd_calibrate(const Options *options, GError **error) {
    g_autoptr(Project) project = options_project_for_target(options, true, error);
    if (!project)
        return EXIT_CANNOT;

    if (entries_lack_install(project->config) && !options->commit) {
        error_set(error, "without \"build\" lines, bstore cannot know which commit Python has "
                         "installed; name it with --commit");
        return EXIT_CANNOT;
    }
    interrupt_catch();
    const MeasureRequest request = options_request(options);
    g_autoptr(Invocation) invocation = invocation_new(project, &request, PURPOSE_CALIBRATE, error);
    g_autoptr(Calibration) calibration =
        invocation ? calibrate(invocation, options->commit, options->runs, error) : NULL;
    if (!calibration)
        return EXIT_CANNOT;

    print_calibration(calibration, options->format);
    return status_with_unmade(project, exit_status(calibration, error), error);
}

const Command CALIBRATE_COMMAND = {
    .name = "calibrate",
    .summary = "measure the smallest change that this machine can resolve",
    .description =
        "Compares this checkout's build with itself, paired (60 pairs, or as many as the\n"
        "budget allows) and in whole runs. It gives thresholds to paste into the config, and\n"
        "the sources of noise that it sees. The runs are recorded, so that later verdicts\n"
        "know the noise.",
    .options = "runs pairs python rounds repeat budget sampling max-wait machine backend device "
               "memory-fraction "
               "environment bench "
               "param smoke commit no-build format config store",
    .examples = "  bstore calibrate\n"
                "  bstore calibrate --bench '^fft' --pairs 200 --format json\n",
    .run = cmd_calibrate,
};

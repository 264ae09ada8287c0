#include "measure/extras.h"

#include "base/clock.h"
#include "base/text.h"
#include "device/backend.h"
#include "host/interrupt.h"
#include "instruments/profiler_table.h"
#include "kinds/kind.h"
#include "measure/capture.h"
#include "model/result_details.h"
#include "stats/descriptive.h"

#include <math.h>

/* A count needs one process. Two more show whether it repeats, if the budget allows them. */
enum { COUNT_ROUNDS = 3 };

typedef struct {
    const Invocation *invocation;
    const TimedRun *run;
    const Capturer *capturer;
    GHashTable *warned; /* the set of the reasons that have been given */
} Extras;

/* A missing tool fails every cell alike, so each reason is warned of once. */
static void report_failure(const Extras *extras, Result *time, const char *lost,
                           const GError *cause) {
    if (interrupt_requested())
        return;
    g_autofree char *note = g_strdup_printf("no %s: %s", lost, cause->message);
    g_autofree char *label = cell_label(time->cell);
    result_add_note(time, note);
    if (g_hash_table_add(extras->warned, g_strdup(note)))
        extras->invocation->request.observer->warn("%s keeps its time, but has %s", label, note);
}

/* ---- Counts ---- */

static bool has_metric(const CellRun *cell_run, const char *name) {
    EACH(const Result, result, cell_run_results(cell_run))
        if (g_str_equal(result->metric.name, name))
            return true;
    return false;
}

static void add_count(Round *round, const Result *time, const Metric *metric, double value) {
    if (isnan(value))
        return;
    Result *result = round_add(round, metric, value);
    result->qualification = time->qualification;
    result->smoke = time->smoke;
}

static void record_counts(const Extras *extras, const Result *time, const Profile *profile,
                          bool adds_misses) {
    g_auto(Round) round = round_new(time->cell);
    add_count(&round, time, &(Metric){.name = METRIC_INSTRUCTIONS, .unit = profile->unit},
              profile_total(profile));
    char *unit = g_str_equal(profile->unit, UNIT_SIMULATED) ? "simulated misses" : "misses";
    if (adds_misses) {
        add_count(&round, time,
                  &(Metric){.name = "cache_misses", .unit = unit, .role = ROLE_DIAGNOSTIC},
                  profile->cache_misses);
        add_count(&round, time,
                  &(Metric){.name = "branch_misses", .unit = unit, .role = ROLE_DIAGNOSTIC},
                  profile->branch_misses);
    }
    run_writer_add(extras->run->writer, round.results);
}

/* A benchmark that reports a metric of one of these names keeps its own. */
static void count_cell(const Extras *extras, const CellRun *cell_run, Result *time) {
    if (has_metric(cell_run, METRIC_INSTRUCTIONS))
        return;
    bool adds_misses =
        !has_metric(cell_run, "cache_misses") && !has_metric(cell_run, "branch_misses");
    const PlannedCell *planned = cell_run_planned(cell_run);
    CellCapture cell = {.planned = planned,
                        .profiler = counter_for(planned->declared->entry->kind->loop_bounds),
                        .is_for_counts = true};
    double started = clock_seconds(), budget = extras->invocation->request.settings->budget;
    for (guint round = 1; round <= COUNT_ROUNDS; round++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Profile) profile = capturer_profile(extras->capturer, &cell, &cause);
        if (!profile) {
            if (round == 1)
                report_failure(extras, time, "count of instructions", cause);
            return;
        }
        record_counts(extras, time, profile, adds_misses);
        if ((clock_seconds() - started) / round * (round + 1) > budget)
            return;
    }
}

/* ---- Profiles ---- */

static void profile_cell(const Extras *extras, const CellRun *cell_run, Result *time) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) profiles = profile_array_new();
    ProfiledSide side = {
        .capturer = extras->capturer, .planned = cell_run_planned(cell_run), .profiles = profiles};
    double seconds = stats_median((double *)time->samples->data, time->samples->len);
    if (!profile_sides(&side, 1, seconds, &cause)) {
        report_failure(extras, time, "profile", cause);
        return;
    }
    g_autoptr(Profile) mean = profile_mean(profiles);
    run_set_profile(run_writer_run(extras->run->writer), time, mean);
}

bool extras_measure(const Invocation *invocation, const TimedRun *run, GError **error) {
    RunExtras wanted = invocation_extras(invocation);
    wanted.counts &= g_str_equal(run->spec->device->backend, BACKEND_CPU);
    if (!wanted.counts && !wanted.profiles)
        return true;
    g_autoptr(Capturer) capturer = capturer_new(invocation, run->spec, error);
    if (!capturer)
        return false;
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Extras extras = {
        .invocation = invocation, .run = run, .capturer = capturer, .warned = warned};

    const GPtrArray *cells = suite_run_cells(run->cells);
    for (guint i = 0; i < cells->len && !interrupt_requested(); i++) {
        const CellRun *cell_run = cells->pdata[i];
        Result *time = cell_run_time(cell_run);
        if (!time || time->status != STATUS_OK || !result_is_timing(time))
            continue;
        g_autofree char *label = cell_label(time->cell);
        invocation->request.observer->advance(
            &(Progress){.title = wanted.profiles ? "profiles" : "counts",
                        .cell = label,
                        .pass = 1,
                        .pass_count = 1,
                        .done = (double)i / cells->len,
                        .seconds_left = NAN});
        if (wanted.counts)
            count_cell(&extras, cell_run, time);
        if (wanted.profiles)
            profile_cell(&extras, cell_run, time);
    }
    return check_not_interrupted(error);
}

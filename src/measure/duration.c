#include "measure/duration.h"

#include "base/text.h"
#include "kinds/kind.h"
#include "measure/stopping_rule.h"

#include <math.h>

/* How many of a device's runs are searched for one of the same cells. */
enum { RECENT_RUNS = 20 };

/* A guess rests on these round figures. */
static const double PROCESS_SECONDS = 0.01; /* to start and end one */
static const double DRIVER_STARTS = 3;      /* opening and closing a device, in times to list it */
static const double FILL_BYTES_PER_SECOND = 2e9; /* at which set-up fills the declared memory */
static const double WORK_PER_SECOND = 0.5e9;     /* of one compute unit, in the benchmark's items */
static const double BYTES_PER_SECOND = 5e9;      /* of one compute unit */

static double guess_call_seconds(const CellRequirements *declared, const Device *device) {
    double units = declared->on_host || !(device->compute_units > 0) ? 1 : device->compute_units;
    double by_work = declared->work / WORK_PER_SECOND;
    double by_memory = declared->memory / BYTES_PER_SECOND;
    /* Work that is counted in bytes or operations goes much faster than items do. */
    bool is_fine_grained = declared->work == declared->bytes || declared->work == declared->flops;
    return (is_fine_grained ? declared->work / BYTES_PER_SECOND : fmax(by_work, by_memory)) / units;
}

static double guess_cell_seconds(const PlannedCell *planned, const Device *device,
                                 const MeasureSettings *settings) {
    const CellRequirements *declared = planned->requirements;
    const BenchmarkEntry *entry = planned->declared->entry;
    double call = guess_call_seconds(declared, device);
    if (call > planned->declared->timeout)
        return 0; /* it will be skipped */
    double start = PROCESS_SECONDS + declared->memory / FILL_BYTES_PER_SECOND +
                   (declared->on_host ? 0 : DRIVER_STARTS * device->start_seconds);
    if (settings->quick)
        return start + 2 * call;

    guint rounds = settings_rounds(settings, entry->kind->executor->default_rounds);
    const SamplingPlan sampling = settings_single_sampling(settings, rounds);
    double samples = (sampling.warm_ups + sampling.samples) * fmax(call, sampling.sample_seconds);
    bool is_one_call = entry->kind->loop_bounds == LOOP_IS_PROCESS;
    double round =
        start + call + (is_one_call ? 0 : fmax(call, fmin(samples, sampling.round_seconds)));
    return round * fmin(rounds, fmax(MIN_ROUNDS, floor(settings->budget / round)));
}

static bool is_measured(const PlannedCell *planned, bool has_host_cells) {
    return planned_cell_is_timed(planned) && (has_host_cells || !planned->requirements->on_host);
}

/* Host cells are measured with the first device only. */
static bool is_first_device(const RunSpec *spec) {
    return g_str_equal(spec->device_ids->pdata[0], spec->context.device);
}

/* Returns a digest of all that decides how long the spec takes, apart from the code. */
static char *digest_of_work(const RunSpec *spec, const MeasureSettings *settings) {
    g_autoptr(GString) text = g_string_new(spec->context.environment);
    g_string_append_printf(text, " %d %u %u %g %d %d %d", settings->quick, settings->rounds,
                           settings->repeat, settings->budget, settings->sampling,
                           settings->extras.counts, settings->extras.profiles);
    EACH(const PlannedCell, planned, spec->plan->cells)
        if (is_measured(planned, is_first_device(spec)))
            g_string_append_printf(text, "\n%s%s", planned->cell->benchmark->name,
                                   planned->cell->params);
    return g_strdup_printf("%08x", g_str_hash(text->str));
}

void duration_record(Run *run, const RunSpec *spec, const MeasureSettings *settings,
                     double seconds) {
    g_autofree char *work = digest_of_work(spec, settings);
    run_set_duration(run, work, round(seconds));
}

/* Returns the seconds of the latest run of the same work, or NaN. */
static double earlier_seconds(const RunSpec *spec, const MeasureSettings *settings, Store *store) {
    g_autoptr(GPtrArray) recent =
        store ? store_recent_provenance(store, &spec->context, RECENT_RUNS, NULL) : NULL;
    g_autofree char *work = digest_of_work(spec, settings);
    for (guint i = 0; recent && i < recent->len; i++) {
        double seconds = provenance_duration(recent->pdata[i], work);
        if (!isnan(seconds))
            return seconds;
    }
    return NAN;
}

Duration duration_estimate(const GPtrArray *specs, const MeasureSettings *settings, Store *store) {
    Duration duration = {.devices = specs->len};
    EACH(const RunSpec, spec, specs) {
        double guess = 0;
        EACH(const PlannedCell, planned, spec->plan->cells) {
            if (is_measured(planned, is_first_device(spec))) {
                guess += guess_cell_seconds(planned, spec->device, settings);
                duration.cells++;
            }
        }
        double earlier = earlier_seconds(spec, settings, store);
        duration.seconds += isnan(earlier) ? guess : earlier;
        duration.is_guess |= isnan(earlier);
    }
    return duration;
}

char *duration_describe(const Duration *duration) {
    bool is_in_minutes = duration->seconds >= 120;
    return g_strdup_printf(
        "Measuring %u cell%s on %u device%s will take %s %.0f %s, %s.", duration->cells,
        text_plural(duration->cells), duration->devices, text_plural(duration->devices),
        duration->is_guess ? "roughly" : "about",
        ceil(duration->seconds / (is_in_minutes ? 60 : 1)), is_in_minutes ? "min" : "s",
        duration->is_guess ? "at a guess from what the cells declare" : "as it did last time");
}

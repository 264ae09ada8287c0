#include "measure/plausibility.h"

#include "base/units.h"
#include "measure/rates.h"
#include "model/implausible.h"
#include "model/results.h"

#include <math.h>
#include <string.h>

/* What no device of a kind exceeds. A cell's data may lie in the first-level cache and its
 * arithmetic may go to matrix units, so these are far above the peaks that `devices --measure`
 * finds. */
typedef struct {
    double bytes_per_cycle, flops_per_cycle; /* of one compute unit */
    double hertz;                            /* for a device that does not tell its own */
    double flops_over_peak;                  /* as a multiple of the measured single precision */
    double most_overhead; /* the seconds that starting a kernel, or a team of threads, may take */
} Limits;

static const Limits CPU_LIMITS = {.bytes_per_cycle = 256,
                                  .flops_per_cycle = 4096,
                                  .hertz = 6e9,
                                  .flops_over_peak = 20,
                                  .most_overhead = 20e-6};
static const Limits GPU_LIMITS = {.bytes_per_cycle = 512,
                                  .flops_per_cycle = 65536,
                                  .hertz = 3e9,
                                  .flops_over_peak = 500,
                                  .most_overhead = 200e-6};

/* Traffic of this size comes from memory, whose measured bandwidth may be off by at most this. */
static const double BEYOND_CACHES_BYTES = 0x1p30, BANDWIDTH_OVER_PEAK = 4;

/* No launch takes less, even if a whole batch is enqueued at once. */
static const double LEAST_LAUNCH_SECONDS = 200e-9;

/* One cell that has a time, with what it declares. */
typedef struct {
    const PlannedCell *planned;
    const Result *time;
    double rate_seconds; /* the time that its rates are of */
    double amount;       /* of whichever kind of work it declares */
    bool is_on_device;   /* it runs through a driver, and not on the host directly */
} TimedCell;

/* ---- Rates ---- */

/* A cell may also declare bytes or operations as its work, in a unit such as "MiB" or "flop". */
static double work_in(const PlannedCell *planned, const char *wanted) {
    double work = planned->requirements->work;
    g_autofree char *unit = units_normalise(planned->declared->declaration->work_unit, &work);
    return g_ascii_strncasecmp(unit, wanted, strlen(wanted)) == 0 ? work : 0;
}

static const Limits *rate_limits_of(const Device *device) {
    return device_is_on_host(device) ? &CPU_LIMITS : &GPU_LIMITS;
}

static bool exceeds_hardware(double bytes_per_second, double flop_rate, const Device *device) {
    const Limits *limits = rate_limits_of(device);
    double own_hertz = device_is_on_host(device) ? NAN : json_number(device->facts, "max_core_hz");
    double cycles = device->compute_units * (own_hertz > 0 ? own_hertz : limits->hertz);
    return bytes_per_second > cycles * limits->bytes_per_cycle ||
           flop_rate > cycles * limits->flops_per_cycle;
}

static bool exceeds_peaks(const TimedCell *cell, const Device *device, const DevicePeaks *peaks) {
    const CellRequirements *declared = cell->planned->requirements;
    const Limits *limits = rate_limits_of(device);
    double most_flops = limits->flops_over_peak * peaks->rates[RATE_FP32] * cell->rate_seconds;
    double most_bytes = BANDWIDTH_OVER_PEAK * peaks->rates[RATE_BANDWIDTH] * cell->rate_seconds;
    double distinct =
        declared->memory > 0 ? fmin(declared->memory, declared->bytes) : declared->bytes;
    return (most_flops > 0 && declared->flops > most_flops) ||
           (most_bytes > 0 && distinct >= BEYOND_CACHES_BYTES && distinct > most_bytes);
}

static bool is_too_fast(const TimedCell *cell, const Device *device, const DevicePeaks *peaks) {
    const PlannedCell *planned = cell->planned;
    if (planned->requirements->on_host && !device_is_on_host(device))
        return false;
    double bytes = fmax(planned->requirements->bytes, work_in(planned, UNIT_BYTES));
    double flops = fmax(planned->requirements->flops, work_in(planned, "flop"));
    return exceeds_hardware(bytes / cell->rate_seconds, flops / cell->rate_seconds, device) ||
           exceeds_peaks(cell, device, peaks);
}

/* ---- Growth ---- */

/* Noise only ever adds time, so a cell took at least what its fastest sample did. */
static double fastest_sample(const Result *time) {
    double fastest = INFINITY;
    for (guint i = 0; i < time->samples->len; i++)
        fastest = fmin(fastest, g_array_index(time->samples, double, i));
    return fastest;
}

/* A time may stay level while the work is slight, or hides behind the cost of a launch. */
static bool may_be_level(const TimedCell *cell, const Device *device) {
    static const double SLIGHT_WORK = 1e5, LEAST_OVERHEAD = 1e-6;
    const Limits *limits = cell->is_on_device || device->is_unpinned ? &GPU_LIMITS : &CPU_LIMITS;
    double seconds = cell->time->summary.value;
    return cell->amount < SLIGHT_WORK ||
           (seconds >= LEAST_OVERHEAD && seconds <= limits->most_overhead);
}

/* `smaller` is of the same check group. A single sample may be a cold one, and so shows nothing. */
static bool fails_to_grow(const TimedCell *cell, const TimedCell *smaller, const Device *device) {
    enum { LEAST_SAMPLES = 3 };
    if (smaller->time->samples->len < LEAST_SAMPLES)
        return false;
    double more_work = cell->amount / smaller->amount;
    double more_time = cell->time->summary.value / fastest_sample(smaller->time);
    bool has_fallen = more_work >= 2 && more_time < 1 / 3.0;
    bool is_level = more_work >= 50 && more_time < 1.5;
    return has_fallen || (is_level && !may_be_level(cell, device));
}

/* ---- A run ---- */

/* Its `time` is NULL unless the cell is ok, and declares some work. `results` may be NULL. */
static TimedCell describe_cell(const PlannedCell *planned, const GPtrArray *results,
                               const Device *device) {
    const CellRequirements *declared = planned->requirements;
    TimedCell cell = {
        .planned = planned,
        .amount = declared->work > 0 ? declared->work : fmax(declared->bytes, declared->flops),
        .is_on_device = !declared->on_host && !g_str_equal(device->backend, BACKEND_CPU)};
    const Result *basis = results && cell.amount > 0 ? rates_basis(results) : NULL;
    if (!basis || basis->status != STATUS_OK)
        return cell;
    cell.rate_seconds = basis->summary.value;
    EACH(const Result, result, results)
        if (g_str_equal(result->metric.name, METRIC_TIME))
            cell.time = result;
    return cell;
}

/* A cell is held against the smallest of its group, and against the slowest so far. */
typedef struct {
    TimedCell smallest, slowest;
} GroupReferences;

static const char *find_reason(const TimedCell *cell, const GroupReferences *group,
                               const Device *device, const DevicePeaks *peaks) {
    if (is_too_fast(cell, device, peaks))
        return IMPLAUSIBLE_RATE;
    if (cell->is_on_device && cell->time->summary.value < LEAST_LAUNCH_SECONDS)
        return IMPLAUSIBLE_CALL;
    if (group->smallest.time && (fails_to_grow(cell, &group->smallest, device) ||
                                 fails_to_grow(cell, &group->slowest, device)))
        return IMPLAUSIBLE_GROWTH;
    return NULL;
}

guint plausibility_check(Run *run, const Plan *plan, const Device *device,
                         const DevicePeaks *peaks) {
    g_autoptr(GHashTable) by_cell = run_results_by_cell(run);
    g_autofree GroupReferences *groups = g_new0(GroupReferences, plan->group_count);
    guint count = 0;
    EACH(const PlannedCell, planned, plan->cells) {
        const GPtrArray *results = g_hash_table_lookup(by_cell, planned->cell);
        const TimedCell cell = describe_cell(planned, results, device);
        if (!cell.time)
            continue;
        GroupReferences *group = &groups[planned->group];
        const char *reason = find_reason(&cell, group, device, peaks);
        if (reason) {
            count++;
            EACH(Result, result, results)
                result->reason = g_strdup(reason);
        }
        if (!group->smallest.time)
            group->smallest = group->slowest = cell;
        else if (fastest_sample(cell.time) > fastest_sample(group->slowest.time))
            group->slowest = cell;
    }
    return count;
}

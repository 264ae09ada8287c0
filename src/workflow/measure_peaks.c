#include "workflow/measure_peaks.h"

#include "host/files.h"
#include "kinds/kind_table.h"
#include "manage/edit.h"
#include "model/result_details.h"
#include "project/init.h"
#include "workflow/run.h"

#include <math.h>

/* The name of the benchmark that seeks each Rate. */
static const char *const BENCHMARKS[RATE_COUNT] = {
    [RATE_BANDWIDTH] = "peak_bandwidth", [RATE_FP32] = "peak_fp32", [RATE_FP64] = "peak_fp64"};

enum { ROUNDS = 3 };

static void measured_peaks_free(MeasuredPeaks *measured) {
    g_free(measured->device);
    for (Rate rate = 0; rate < RATE_COUNT; rate++)
        g_free(measured->gaps[rate]);
    g_free(measured);
}

/* ---- Reading a run ---- */

static bool seeks(const Result *result, Rate rate) {
    return g_str_equal(result->cell->benchmark->name, BENCHMARKS[rate]);
}

static bool is_usable(const Result *result, Rate rate) {
    return seeks(result, rate) && rate_of_metric(&result->metric) == rate && !result->reason;
}

/* Only the largest size that the device could hold is sure to be beyond its caches. */
static guint largest_size(const Run *run, Rate rate) {
    guint largest = 0;
    EACH(const Result, result, run->results)
        if (is_usable(result, rate))
            largest = MAX(largest, result->cell->positions[0]);
    return largest;
}

/* Other work on the machine can only lower a rate, so the best sample of any kernel counts. */
static double find_peak(const Run *run, Rate rate) {
    guint size = largest_size(run, rate);
    double peak = 0;
    EACH(const Result, result, run->results)
        if (is_usable(result, rate) && result->cell->positions[0] == size)
            for (guint i = 0; i < result->samples->len; i++)
                peak = fmax(peak, g_array_index(result->samples, double, i));
    return peak;
}

static MeasuredPeaks *read_run(const Run *run) {
    MeasuredPeaks *measured = g_new0(MeasuredPeaks, 1);
    measured->device = g_strdup(run->context.device);
    measured->peaks.measured = run->started;
    for (Rate rate = 0; rate < RATE_COUNT; rate++) {
        measured->peaks.rates[rate] = find_peak(run, rate);
        EACH(const Result, result, run->results) {
            bool is_about_rate = seeks(result, rate) || result_is_unlisted(result);
            if (measured->peaks.rates[rate] > 0 || !is_about_rate || !result->reason)
                continue;
            measured->has_failure |= result->status != STATUS_SKIPPED;
            if (!measured->gaps[rate])
                measured->gaps[rate] = g_strdup(result->reason);
        }
    }
    return measured;
}

/* ---- Measuring and recording ---- */

/* Returns a project of the suite in `folder`, which treats devices as the user's does. */
static Project *make_suite(const char *folder, const Config *own, GError **error) {
    g_auto(GStrv) written = init_write_project(folder, true, error);
    g_autofree char *path = g_build_filename(folder, "peaks.json", NULL);
    Project *suite = written ? project_open(path, NULL, read_benchmark_entries, error) : NULL;
    if (!suite)
        return NULL;
    suite->config->pool_devices = own->pool_devices;
    suite->config->memory_fraction = own->memory_fraction;
    return suite;
}

static GPtrArray *measure_in(const char *folder, const Project *project,
                             const MeasureRequest *request, GError **error) {
    g_autoptr(Project) suite = make_suite(folder, project->config, error);
    if (!suite)
        return NULL;
    g_autofree char *machine = project_machine(project, request->selection->filter.machine);
    Selection selection = *request->selection;
    selection.filter.machine = machine;
    const MeasureSettings settings = {.is_unrecorded = true,
                                      .rounds = ROUNDS,
                                      .budget = DEFAULT_BUDGET,
                                      .sampling = SAMPLE_PLAIN};
    MeasureRequest own = *request;
    own.selection = &selection;
    own.settings = &settings;
    g_autoptr(Invocation) invocation = invocation_new_unrecorded(suite, &own, error);
    if (!invocation || !measure_checkout(invocation, NULL, error))
        return NULL;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)measured_peaks_free);
    EACH(const Run, run, invocation->runs)
        g_ptr_array_add(all, read_run(run));
    return all;
}

/* A measurement that found nothing must not hide an earlier one. */
static bool record(Store *store, const char *machine, const MeasuredPeaks *measured,
                   GError **error) {
    const double *rates = measured->peaks.rates;
    if (rates[RATE_BANDWIDTH] + rates[RATE_FP32] + rates[RATE_FP64] == 0)
        return true;
    g_autoptr(Note) note = note_new(ACTION_PEAKS);
    note->within = context_of(machine, measured->device, NULL);
    note->peaks = measured->peaks;
    return edit_add(store, note, error);
}

GPtrArray *measure_peaks(Project *project, const MeasureRequest *request, GError **error) {
    if (!project_open_store(project, STORE_WRITE, error))
        return NULL;
    g_autofree char *folder = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autoptr(GPtrArray) all = measure_in(folder, project, request, error);
    files_remove_tree(folder);
    if (!all)
        return NULL;
    g_autofree char *machine = project_machine(project, request->selection->filter.machine);
    EACH(const MeasuredPeaks, measured, all)
        if (!record(project->store, machine, measured, error))
            return NULL;
    return g_steal_pointer(&all);
}

#include "workflow/calibrate.h"

#include "base/text.h"
#include "compare/like_with_like.h"
#include "compare/noise_history.h"
#include "measure/schedule_paired.h"
#include "measure/schedule_single.h"
#include "model/result_details.h"
#include "model/results.h"
#include "model/run_facts.h"
#include "stats/comparison_count.h"
#include "stats/summary.h"
#include "stats/verdict.h"

#include <math.h>

enum { DEFAULT_RUNS = 6, MIN_RUNS = 2, REST_MICROSECONDS = 300000, NOTABLE_BUSY_PCT = 5 };

const char *const METHOD_NAMES[] = {"paired", "unpaired", NULL};

typedef struct {
    Invocation *invocation;
    guint runs;
    Calibration *calibration;
    GPtrArray *noted_devices; /* the interned ids of the devices whose noise has been added */
} CalibrationRun;

static void add_device_noise(CalibrationRun *state, const Device *device, const Run *run) {
    GPtrArray *noises = state->calibration->noises;
    if (g_ptr_array_find(state->noted_devices, g_intern_string(device->id), NULL))
        return;
    g_ptr_array_add(state->noted_devices, (void *)g_intern_string(device->id));
    double busy = json_number(device->facts, "busy_pct");
    if (busy >= NOTABLE_BUSY_PCT)
        noise_add(noises, "gpu",
                  g_strdup_printf("%s was %.0f%% busy before bstore used it", device->id, busy),
                  "stop the processes that nvidia-smi lists, or choose another card with --device");
    EACH(const Result, result, run->results) {
        g_autofree char *throttling = result_throttling(result);
        if (throttling) {
            noise_add(noises, "throttling", g_strdup_printf("%s was %s", device->id, throttling),
                      "lock its clock to one that it can keep; for NVIDIA, sudo nvidia-smi "
                      "--lock-gpu-clocks");
            break;
        }
    }
}

/* The runs of one context. */
typedef struct {
    Run *old, *new;      /* paired */
    GPtrArray *unpaired; /* for each ordinary run, the set of its results that are ok */
    guint comparison_count;
} ContextRuns;

static GHashTable *index_results(const Run *run) {
    GHashTable *results = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, run->results)
        if (result->status == STATUS_OK)
            g_hash_table_add(results, result);
    return results;
}

/* Sets `*change` to the median of the detectable changes over the comparisons of each run with the
 * next, made as `compare` would make them. */
static bool find_detectable_unpaired(Store *store, const ContextRuns *runs, const Result *series,
                                     double *change, GError **error) {
    g_autoptr(GPtrArray) rows = row_array_new();
    for (guint i = 1; i < runs->unpaired->len; i++) {
        const Result *old = g_hash_table_lookup(runs->unpaired->pdata[i - 1], series);
        const Result *new = g_hash_table_lookup(runs->unpaired->pdata[i], series);
        if (old && new)
            rows_add(rows, old, new);
    }
    rows_choose_values(rows);

    const VerdictRule rule = {.comparison_count = runs->comparison_count};
    g_autofree double *changes = g_new(double, rows->len);
    guint count = 0;
    EACH(Row, row, rows) {
        g_autoptr(GArray) recent =
            noise_history_load(store, row->values[SIDE_NEW], G_MAXINT64, error);
        if (!recent)
            return false;
        RecordedPair *recorded = &row->recorded;
        recorded->run_variances[SIDE_OLD] = recorded->run_variances[SIDE_NEW] =
            noise_history_variance(recent, &row->values[SIDE_NEW]->metric,
                                   noise_history_revision(series->run));
        recorded->doubt = row_doubt(row);
        changes[count] = recorded_judge(recorded, &rule, 1).detectable;
        count += !isnan(changes[count]);
    }
    *change = count > 0 ? stats_median(changes, count) : NAN;
    return true;
}

static bool add_detectable_changes(const CalibrationRun *state, const ContextRuns *runs,
                                   GError **error) {
    g_autoptr(GHashTable) old_results = index_results(runs->old);
    EACH(const Result, new, runs->new->results) {
        if (new->metric.role != ROLE_PRIMARY)
            continue;
        MinDetectableChange detectable = {.result = new, .changes = {NAN, NAN}};
        const Result *old = g_hash_table_lookup(old_results, new);
        if (old && new->status == STATUS_OK) {
            if (!find_detectable_unpaired(state->invocation->project->store, runs, new,
                                          &detectable.changes[METHOD_UNPAIRED], error))
                return false;
            const Pairs pairs = pairs_of_results(old, new);
            const VerdictRule rule = {.comparison_count = runs->comparison_count};
            detectable.changes[METHOD_PAIRED] = verdict_judge_pairs(&pairs, &rule).detectable;
            detectable.pairs = pairs.count;
        }
        g_array_append_val(state->calibration->detectable_changes, detectable);
    }
    return true;
}

static Run *last_run(const Invocation *invocation, guint back) {
    return invocation->runs->pdata[invocation->runs->len - 1 - back];
}

/* The pairing comes in the middle, which spreads the ordinary runs over more time. */
static bool measure(const CalibrationRun *state, const RunSpec *spec, ContextRuns *runs,
                    GError **error) {
    Invocation *invocation = state->invocation;
    for (guint i = 0; i < state->runs; i++) {
        if (i == state->runs / 2) {
            if (!schedule_paired(invocation, spec, spec, UNTIL_LIMIT, error))
                return false;
            runs->old = last_run(invocation, 1);
            runs->new = last_run(invocation, 0);
        }
        invocation->request.observer->say("Run %u of %u", i + 1, state->runs);
        if (!schedule_single(invocation, spec, error))
            return false;
        g_ptr_array_add(runs->unpaired, index_results(last_run(invocation, 0)));
    }
    return runs->new != NULL;
}

static bool calibrate_spec(const RunSpec *spec, void *data, GError **error) {
    CalibrationRun *state = data;

    g_autoptr(GPtrArray) unpaired =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    ContextRuns runs = {.unpaired = unpaired};
    if (!measure(state, spec, &runs, error))
        return false;
    results_sort(runs.new->results);
    runs.comparison_count = paired_comparison_count(runs.old->results, runs.new->results,
                                                    run_paired_contexts(runs.new));
    add_device_noise(state, spec->device, runs.new);
    return add_detectable_changes(state, &runs, error);
}

Calibration *calibrate(Invocation *invocation, const char *label, guint runs, GError **error) {
    g_autoptr(Calibration) calibration = g_new(Calibration, 1);
    *calibration =
        (Calibration){.detectable_changes = g_array_new(FALSE, FALSE, sizeof(MinDetectableChange)),
                      .noises = noise_array_new()};
    /* While bstore rests, all load on the machine is somebody else's. */
    const CpuTicks first = cpu_ticks_read("/");
    g_usleep(REST_MICROSECONDS);
    const CpuTicks rested = cpu_ticks_read("/");
    noise_of_load(calibration->noises, &first, &rested);
    noise_of_settings(calibration->noises, "/");

    g_autoptr(GPtrArray) noted_devices = g_ptr_array_new();
    CalibrationRun state = {.invocation = invocation,
                            .runs = runs ? MAX(runs, MIN_RUNS) : DEFAULT_RUNS,
                            .calibration = calibration,
                            .noted_devices = noted_devices};
    const Target target = {.kind = TARGET_CHECKOUT, .name = (char *)label};
    const RunSpecCallbacks callbacks = {.visit = calibrate_spec, .data = &state};
    if (!invocation_for_each_spec(invocation, NULL, &target, &callbacks, error))
        return NULL;
    const CpuTicks last = cpu_ticks_read("/");
    noise_of_steal(calibration->noises, &rested, &last);
    return g_steal_pointer(&calibration);
}

void calibration_free(Calibration *calibration) {
    g_array_unref(calibration->detectable_changes);
    g_ptr_array_unref(calibration->noises);
    g_free(calibration);
}

/* Rounds up to a whole number as far as 10, and to a multiple of 5 beyond. */
static double round_up(double percent) {
    return percent <= 10 ? fmax(ceil(percent), 1) : ceil(percent / 5) * 5;
}

cJSON *calibration_thresholds(const Calibration *calibration, ComparisonMethod method) {
    cJSON *thresholds = cJSON_CreateArray();
    g_autoptr(GHashTable) figures = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < calibration->detectable_changes->len; i++) {
        const MinDetectableChange *detectable =
            &g_array_index(calibration->detectable_changes, MinDetectableChange, i);
        char *name = detectable->result->cell->benchmark->name;
        if (!isfinite(detectable->changes[method]) || !result_is_gating(detectable->result))
            continue;
        if (!g_hash_table_contains(figures, name)) {
            g_autofree char *pattern = text_exact_pattern(name);
            cJSON *threshold = json_append_object(thresholds);
            json_put_text(threshold, "bench", pattern);
            g_hash_table_insert(figures, name, cJSON_AddNumberToObject(threshold, "pct", 0));
        }
        cJSON *figure = g_hash_table_lookup(figures, name);
        cJSON_SetNumberHelper(
            figure, fmax(figure->valuedouble, round_up(detectable->changes[method] * 100)));
    }
    return thresholds;
}

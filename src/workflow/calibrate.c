#include "workflow/calibrate.h"

#include "base/text.h"
#include "compare/noise_history.h"
#include "measure/schedule_paired.h"
#include "measure/schedule_single.h"
#include "model/results.h"
#include "stats/summary.h"
#include "stats/verdict.h"

#include <math.h>

enum { DEFAULT_RUNS = 6, LEAST_RUNS = 2, REST_MICROSECONDS = 300000, NOTABLE_BUSY_PCT = 5 };

const char *const METHOD_NAMES[] = {"paired", "unpaired", NULL};

typedef struct {
    Invocation *invocation;
    guint runs;
    Calibration *calibration;
    GPtrArray *told; /* the devices whose noises have been added, interned */
} Trial;

static void listen_to_device(Trial *trial, const Device *device, const Run *run) {
    GPtrArray *noises = trial->calibration->noises;
    if (g_ptr_array_find(trial->told, g_intern_string(device->id), NULL))
        return;
    g_ptr_array_add(trial->told, (void *)g_intern_string(device->id));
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
    Run *old, *new;   /* paired */
    GPtrArray *apart; /* for each ordinary run, its results by series */
    guint family;
} Runs;

static GHashTable *index_results(const Run *run) {
    GHashTable *results = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, run->results)
        if (result->status == STATUS_OK)
            g_hash_table_add(results, result);
    return results;
}

/* That of the typical comparison of one run with the next. */
static double resolve_apart(const Runs *runs, const Result *series, const Spread *spread) {
    const Rule rule = {.family = runs->family, .spreads = {*spread, *spread}};
    g_autofree double *changes = g_new(double, runs->apart->len);
    guint count = 0;
    for (guint i = 1; i < runs->apart->len; i++) {
        const Result *old = g_hash_table_lookup(runs->apart->pdata[i - 1], series);
        const Result *new = g_hash_table_lookup(runs->apart->pdata[i], series);
        changes[count] =
            old && new ? verdict_judge(&old->summary, &new->summary, &rule).resolution : NAN;
        count += !isnan(changes[count]);
    }
    return count > 0 ? stats_median(changes, count) : NAN;
}

static bool resolve(const Trial *trial, const Runs *runs, GError **error) {
    g_autoptr(GHashTable) old_results = index_results(runs->old);
    EACH(const Result, new, runs->new->results) {
        if (new->metric.role != ROLE_PRIMARY)
            continue;
        Resolution resolution = {new, {NAN, NAN}};
        const Result *old = g_hash_table_lookup(old_results, new);
        if (old && new->status == STATUS_OK) {
            Spread spread;
            if (!recall_recent(trial->invocation->project->store, new, G_MAXINT64, true, &spread,
                               error))
                return false;
            const Pairs pairs = pairs_of_results(old, new);
            resolution = (Resolution){
                new,
                {verdict_judge_pairs(&pairs, &(Rule){.family = runs->family}).resolution,
                 resolve_apart(runs, new, &spread)},
                pairs.count};
        }
        g_array_append_val(trial->calibration->resolutions, resolution);
    }
    return true;
}

static Run *last_run(const Invocation *invocation, guint back) {
    return invocation->runs->pdata[invocation->runs->len - 1 - back];
}

/* The pairing comes in the middle, which spreads the ordinary runs over more time. */
static bool measure(const Trial *trial, const Stop *stop, Runs *runs, GError **error) {
    Invocation *invocation = trial->invocation;
    for (guint i = 0; i < trial->runs; i++) {
        if (i == trial->runs / 2) {
            if (!pairing_run(invocation, stop, stop, UNTIL_SPENT, error))
                return false;
            runs->old = last_run(invocation, 1);
            runs->new = last_run(invocation, 0);
        }
        invocation->request.observer->say("Run %u of %u", i + 1, trial->runs);
        if (!runner_run(invocation, stop, error))
            return false;
        g_ptr_array_add(runs->apart, index_results(last_run(invocation, 0)));
    }
    return runs->new != NULL;
}

static bool visit(const Stop *stop, void *data, GError **error) {
    Trial *trial = data;
    g_autoptr(DeviceLock) lock = NULL;
    g_autoptr(GPtrArray) apart = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    Runs runs = {.apart = apart};
    if (!invocation_lock(trial->invocation, stop->device, &lock, error) ||
        !measure(trial, stop, &runs, error))
        return false;
    results_sort(runs.new->results);
    EACH(const Result, result, runs.new->results)
        runs.family += result->status == STATUS_OK && result_is_gating(result);
    runs.family *= pairing_contexts(runs.new);
    listen_to_device(trial, stop->device, runs.new);
    return resolve(trial, &runs, error);
}

Calibration *calibrate(Invocation *invocation, const char *label, guint runs, GError **error) {
    g_autoptr(Calibration) calibration = g_new(Calibration, 1);
    *calibration = (Calibration){g_array_new(FALSE, FALSE, sizeof(Resolution)), noise_array_new()};
    const Ticks first = ticks_read("/");
    g_usleep(REST_MICROSECONDS);
    const Ticks rested = ticks_read("/");
    noise_of_load(calibration->noises, &first, &rested);
    noise_of_settings(calibration->noises, "/");

    g_autoptr(GPtrArray) told = g_ptr_array_new();
    Trial trial = {invocation, runs ? MAX(runs, LEAST_RUNS) : DEFAULT_RUNS, calibration, told};
    const Request *request = &invocation->request;
    if (!survey(invocation->project, request->scope, NULL,
                &(Target){TARGET_CHECKOUT, (char *)label}, request->observer,
                &(Visitor){visit, &trial}, error))
        return NULL;
    const Ticks last = ticks_read("/");
    noise_of_steal(calibration->noises, &rested, &last);
    return g_steal_pointer(&calibration);
}

void calibration_free(Calibration *calibration) {
    g_array_unref(calibration->resolutions);
    g_ptr_array_unref(calibration->noises);
    g_free(calibration);
}

/* 1, 2, 3... 10, 15, 20... */
static double round_up(double percent) {
    return percent <= 10 ? fmax(ceil(percent), 1) : ceil(percent / 5) * 5;
}

cJSON *calibration_thresholds(const Calibration *calibration, Method method) {
    cJSON *thresholds = cJSON_CreateArray();
    g_autoptr(GHashTable) figures = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < calibration->resolutions->len; i++) {
        const Resolution *resolution = &g_array_index(calibration->resolutions, Resolution, i);
        char *name = resolution->result->cell->benchmark->name;
        if (!isfinite(resolution->changes[method]) || !result_is_gating(resolution->result))
            continue;
        if (!g_hash_table_contains(figures, name)) {
            g_autofree char *pattern = text_exact_pattern(name);
            cJSON *threshold = json_append_object(thresholds);
            json_put_text(threshold, "bench", pattern);
            g_hash_table_insert(figures, name, cJSON_AddNumberToObject(threshold, "pct", 0));
        }
        cJSON *figure = g_hash_table_lookup(figures, name);
        cJSON_SetNumberHelper(
            figure, fmax(figure->valuedouble, round_up(resolution->changes[method] * 100)));
    }
    return thresholds;
}

#include "model/sampling.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>

const char *const SAMPLING_NAMES[] = {"plain",   "short", "undisturbed", "shared core", "disturbed",
                                      "threads", "waits", "long calls",  "command",     NULL};

/* No plain sample of a worker is calibrated to less than this. */
static const double SHORTEST_PLAIN_SECONDS = 0.005;

void result_set_sampling(Result *result, Sampling sampling) {
    cJSON_DeleteItemFromObjectCaseSensitive(result->details, "sampling");
    json_put_text(result->details, "sampling", SAMPLING_NAMES[sampling]);
}

Sampling result_sampling(const Result *result) {
    int named = text_index(SAMPLING_NAMES, json_text(result->details, "sampling"));
    if (named >= 0)
        return named;
    double sample_seconds = json_number(result->details, "iterations") * result->summary.value;
    bool is_short = result->run->partner && sample_seconds < SHORTEST_PLAIN_SECONDS;
    return is_short ? SAMPLING_SHORT : SAMPLING_PLAIN;
}

bool result_is_sampled_by_worker(const Result *result) {
    return json_get(result->details, "iterations") != NULL;
}

const char *const COMPANION_METRICS[] = {METRIC_UNDISTURBED_TIME, METRIC_SHARED_CORE_TIME,
                                         METRIC_PLAIN_TIME, NULL};

bool metric_is_companion(const Metric *metric) {
    return metric->role == ROLE_DIAGNOSTIC && g_strv_contains(COMPANION_METRICS, metric->name);
}

bool metric_is_picked_by_controls(const Metric *metric) {
    return metric_is_companion(metric) && !g_str_equal(metric->name, METRIC_PLAIN_TIME);
}

void control_readings_put(cJSON *provenance_or_details, const ControlReadings *readings) {
    cJSON *object = cJSON_AddObjectToObject(provenance_or_details, "controls");
    json_put_number(object, "disturbed", readings->disturbed);
    json_put_number(object, "floor", readings->floor);
    json_put_number(object, "shared", readings->shared);
    json_put_number(object, "chain", readings->chain);
}

/* A receipt or a baseline may hold anything here. */
static double positive_number(const cJSON *object, const char *key) {
    double number = json_number(object, key);
    return number > 0 && isfinite(number) ? number : NAN;
}

ControlReadings control_readings_in(const cJSON *provenance_or_details) {
    const cJSON *object = json_get(provenance_or_details, "controls");
    double disturbed = json_number(object, "disturbed");
    return (ControlReadings){.disturbed = disturbed >= 0 && disturbed <= 1 ? disturbed : NAN,
                             .floor = positive_number(object, "floor"),
                             .shared = positive_number(object, "shared"),
                             .chain = positive_number(object, "chain")};
}

ControlReadings result_control_readings(const Result *result) {
    bool has_own = json_get(result->details, "controls") != NULL;
    return control_readings_in(has_own ? result->details : result->run->provenance);
}

double control_readings_level(const ControlReadings *readings, const Metric *metric) {
    if (!metric_is_picked_by_controls(metric))
        return NAN;
    return g_str_equal(metric->name, METRIC_UNDISTURBED_TIME) ? readings->floor : readings->shared;
}

void result_set_follows_clock(Result *result, bool follows_clock) {
    json_put_flag(result->details, "follows_clock", follows_clock);
}

bool result_follows_clock(const Result *result) {
    return json_flag(result->details, "follows_clock");
}

struct CompanionIndex {
    GHashTable *by_run; /* Run -> the set of its companions */
};

CompanionIndex *companion_index_new(void) {
    CompanionIndex *index = g_new(CompanionIndex, 1);
    index->by_run = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    return index;
}

void companion_index_free(CompanionIndex *index) {
    g_hash_table_unref(index->by_run);
    g_free(index);
}

static GHashTable *companions_of_run(CompanionIndex *index, const Run *run) {
    GHashTable *companions = g_hash_table_lookup(index->by_run, run);
    if (companions)
        return companions;
    companions = g_hash_table_new(series_hash, series_equal);
    EACH(Result, result, run->results)
        if (metric_is_companion(&result->metric) && result->summary.rounds > 0)
            g_hash_table_add(companions, result);
    g_hash_table_insert(index->by_run, (void *)run, companions);
    return companions;
}

const Result *companion_find(CompanionIndex *index, const Result *time, const char *metric) {
    if (!g_str_equal(time->metric.name, METRIC_TIME))
        return NULL;
    const Result wanted = {
        .run = time->run, .cell = time->cell, .metric = {.name = (char *)metric}};
    return g_hash_table_lookup(companions_of_run(index, time->run), &wanted);
}

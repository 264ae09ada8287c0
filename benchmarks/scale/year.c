/* Usage: scale-year STORE NIGHTS CELLS [FIRST_NIGHT] < COMMITS
 *
 * Fills a store with nightly runs on three devices, without measuring. COMMITS has a line for
 * each night, from `git log --reverse --format='%H|%ct|%P|%s'`. A cell has the metrics, rounds,
 * samples and details that a default run of a libbstore program gives it, with random noise. One
 * cell in twenty has a step on each device.
 */
#include "base/json.h"
#include "model/sampling.h"
#include "stats/descriptive.h"
#include "store/store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CELLS_PER_BENCHMARK = 10, ROUNDS = 5, SAMPLES_PER_ROUND = 5, STEP_SPACING = 20 };

static const char *const DEVICES[] = {"cpu:epyc-7763", "cuda:nvidia-a100", "cuda:nvidia-h100"};

typedef struct {
    Metric metric;
    double factor, power; /* its value is the factor times the time to this power */
    double noise;
    guint samples_per_round;
    bool is_only_on_cpu, is_only_on_gpu;
} MetricModel;

#define DIAGNOSTIC(own_name, own_unit)                                                             \
    { .name = (own_name), .unit = (own_unit), .role = ROLE_DIAGNOSTIC }

static const MetricModel MODELS[] = {
    {.metric = {.name = METRIC_TIME, .unit = "seconds"},
     .factor = 1,
     .power = 1,
     .noise = 0.02,
     .samples_per_round = SAMPLES_PER_ROUND},
    {.metric =
         {.name = "throughput", .unit = "items/s", .better = BETTER_HIGHER, .role = ROLE_DERIVED},
     .factor = 1e3,
     .power = -1,
     .noise = 0.02,
     .samples_per_round = SAMPLES_PER_ROUND},
    {.metric = {.name = "time_per_item", .unit = "seconds", .role = ROLE_DERIVED},
     .factor = 1e-3,
     .power = 1,
     .noise = 0.02,
     .samples_per_round = SAMPLES_PER_ROUND},
    {.metric = DIAGNOSTIC("first_call", "seconds"),
     .factor = 2,
     .power = 1,
     .noise = 0.2,
     .samples_per_round = 1},
    {.metric = DIAGNOSTIC("setup", "seconds"),
     .factor = 30,
     .power = 1,
     .noise = 0.2,
     .samples_per_round = 1},
    {.metric = DIAGNOSTIC(METRIC_PEAK_RSS, "bytes"),
     .factor = 2e7,
     .noise = 0.005,
     .samples_per_round = 1},
    {.metric = DIAGNOSTIC(METRIC_UNDISTURBED_TIME, "seconds"),
     .factor = 0.9,
     .power = 1,
     .noise = 0.007,
     .samples_per_round = 1,
     .is_only_on_cpu = true},
    {.metric = DIAGNOSTIC(METRIC_SHARED_CORE_TIME, "seconds"),
     .factor = 1.3,
     .power = 1,
     .noise = 0.01,
     .samples_per_round = 1,
     .is_only_on_cpu = true},
    {.metric = {.name = "device_time", .unit = "seconds"},
     .factor = 0.9,
     .power = 1,
     .noise = 0.01,
     .samples_per_round = SAMPLES_PER_ROUND,
     .is_only_on_gpu = true},
};

static double scatter(GRand *random, double deviation) {
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return exp(deviation * radius * cos(2 * G_PI * g_rand_double(random)));
}

/* A bootstrap would take most of the time, so the interval is the range of the rounds. */
static Result *make_result(GRand *random, Cell *cell, const MetricModel *model, double seconds) {
    Result *result = result_new(cell, &model->metric);
    double level = model->factor * pow(seconds, model->power) * scatter(random, model->noise / 2);
    double medians[ROUNDS], logarithms[ROUNDS], all[ROUNDS * SAMPLES_PER_ROUND];
    guint count = model->samples_per_round;
    for (gsize round = 0; round < ROUNDS; round++) {
        double *samples = &all[round * count];
        for (guint i = 0; i < count; i++)
            samples[i] = (float)(level * scatter(random, model->noise));
        result_add_round(result, samples, count);
        medians[round] = stats_median(samples, count);
        logarithms[round] = log(medians[round]);
    }
    Summary *summary = &result->summary;
    *summary = (Summary){.value = stats_median(all, (gsize)ROUNDS * count),
                         .low = INFINITY,
                         .rounds = ROUNDS,
                         .linear = stats_moments(medians, ROUNDS),
                         .log = stats_moments(logarithms, ROUNDS)};
    for (guint round = 0; round < ROUNDS; round++) {
        summary->low = fmin(summary->low, fmin(medians[round], summary->value));
        summary->high = fmax(summary->high, fmax(medians[round], summary->value));
    }
    result->qualification = QUALIFICATION_VALIDATED;
    return result;
}

static void add_details(Result *result, GRand *random, bool is_cpu) {
    if (metric_is_companion(&result->metric))
        result_set_follows_clock(result, true);
    if (!g_str_equal(result->metric.name, METRIC_TIME))
        return;
    json_put_number(result->details, "iterations", ceil(0.01 / result->summary.value));
    cJSON *check = cJSON_AddObjectToObject(result->details, "check");
    json_put_flag(check, "passed", true);
    json_put_number(check, "error", 1e-7 * g_rand_double(random));
    json_put_number(check, "rtol", 1e-6);
    json_put_number(check, "atol", 1e-9);
    if (is_cpu)
        result_set_sampling(result, SAMPLING_UNDISTURBED);
}

static GPtrArray *make_cells(guint count) {
    GPtrArray *cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_unref);
    static const char *const MODULES[] = {"blas", "fft", "sparse", "solve", "random"};
    for (guint i = 0; cells->len < count; i++) {
        g_autofree char *text =
            g_strdup_printf("{\"name\": \"%s.kernel_%u\", \"params\": {\"n\": [\"256\", \"1024\", "
                            "\"4096\", \"16384\", \"65536\"],"
                            " \"precision\": [\"single\", \"double\"]}, \"size_axes\": [\"n\"]}",
                            MODULES[i % G_N_ELEMENTS(MODULES)], i);
        g_autoptr(cJSON) declaration = cJSON_Parse(text);
        g_autoptr(Benchmark) benchmark = benchmark_from_json(declaration, "", NULL);
        for (guint k = 0; k < CELLS_PER_BENCHMARK; k++)
            g_ptr_array_add(cells, cell_new(benchmark, k));
    }
    return cells;
}

/* The true time of a cell, which depends on nothing but the arguments. */
static double true_seconds(guint cell, guint device, guint night, guint nights) {
    guint hash = (cell * 3 + device + 1) * 2654435761U, size = cell % CELLS_PER_BENCHMARK / 2;
    bool has_stepped = (hash >> 8) % STEP_SPACING == 0 && night > (hash >> 13) % nights;
    double step = (hash >> 27) % 3 == 0 ? 0.8 : 1.15 + 0.1 * ((hash >> 23) % 6);
    return 1e-6 * (1 + cell / CELLS_PER_BENCHMARK % 7) * pow(3, size) * (1 + cell % 2 * 0.7) /
           (1 + 2 * device) * (has_stepped ? step : 1);
}

static Run *make_run(const Commit *commit, guint device) {
    enum { PROVENANCE_BYTES = 1400 };
    Run *run = run_new();
    run->id = g_uuid_string_random();
    run->invocation = g_uuid_string_random();
    run->purpose = g_strdup(PURPOSE_RUN);
    run->context = context_of("nightly", DEVICES[device], DEFAULT_ENVIRONMENT);
    run->commit = g_strdup(commit->hash);
    run->started = (commit->date + 3600 + device) * G_USEC_PER_SEC;
    run->provenance = cJSON_CreateObject();
    cJSON_AddObjectToObject(run->provenance, "selection");
    g_autofree char *filler = g_strnfill(PROVENANCE_BYTES, 'x');
    json_put_text(run->provenance, "filler", filler);
    if (device == 0)
        control_readings_put(
            run->provenance,
            &(ControlReadings){.disturbed = 0.3, .floor = 0.8, .shared = 1.2, .chain = 1e-5});
    return run;
}

static void measure(Run *run, const GPtrArray *cells, guint device, guint night, guint nights) {
    g_autoptr(GRand) random = g_rand_new_with_seed(night * 3 + device);
    for (guint i = 0; i < cells->len; i++) {
        for (const MetricModel *model = MODELS; model < MODELS + G_N_ELEMENTS(MODELS); model++) {
            if (device == 0 ? model->is_only_on_gpu : model->is_only_on_cpu)
                continue;
            Result *result =
                make_result(random, cells->pdata[i], model, true_seconds(i, device, night, nights));
            add_details(result, random, device == 0);
            run_add(run, result);
        }
    }
}

static bool add_night(Store *store, const Commit *commit, const GPtrArray *cells, guint night,
                      guint nights, GError **error) {
    g_autoptr(GPtrArray) commits = g_ptr_array_new();
    g_ptr_array_add(commits, (void *)commit);
    g_autoptr(GPtrArray) runs = run_array_new();
    for (guint device = 0; device < G_N_ELEMENTS(DEVICES); device++) {
        g_ptr_array_add(runs, make_run(commit, device));
        measure(runs->pdata[device], cells, device, night, nights);
    }
    return store_add(store, &(WriteBatch){.commits = commits, .runs = runs}, &(WriteCounts){0},
                     error);
}

int main(int count, char **arguments) {
    g_return_val_if_fail(count >= 4, EXIT_FAILURE);
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(arguments[1], STORE_WRITE, &error);
    guint nights = (guint)strtoul(arguments[2], NULL, 10);
    g_autoptr(GPtrArray) cells = make_cells((guint)strtoul(arguments[3], NULL, 10));
    char line[BUFSIZ];
    guint first_night = count > 4 ? (guint)strtoul(arguments[4], NULL, 10) : 0;
    for (guint night = first_night; !error && fgets(line, sizeof line, stdin); night++) {
        g_auto(GStrv) words = g_strsplit(g_strchomp(line), "|", 4);
        const Commit commit = {.hash = words[0],
                               .date = g_ascii_strtoll(words[1], NULL, 10),
                               .parents = (char *[]){*words[2] ? words[2] : NULL, NULL},
                               .subject = words[3]};
        add_night(store, &commit, cells, night, nights, &error);
    }
    if (error)
        fprintf(stderr, "year: %s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

#include "compare/baseline_file.h"

#include "base/common.h"
#include "base/fields.h"
#include "base/json.h"
#include "device/device.h"
#include "model/benchmark.h"
#include "model/record_json.h"
#include "model/sampling.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

enum { BASELINE_VERSION = 1 };

/* Digits beyond these are noise, and would only clutter a diff. */
enum { VALUE_DIGITS = 6, DEVIATION_DIGITS = 3 };

/* The fields of a run's provenance that an entry keeps, unless they are empty. */
static const char *const PROVENANCE_KEYS[] = {"build", "compilers", "packages", "inputs", NULL};

static void keep_provenance(Run *entry, const cJSON *provenance) {
    entry->provenance = cJSON_CreateObject();
    for (const char *const *key = PROVENANCE_KEYS; *key; key++) {
        const cJSON *value = json_get(provenance, *key);
        if (value && value->child)
            json_put_copy(entry->provenance, *key, value);
    }
}

Run *baseline_entry_for(const Run *run) {
    Run *entry = run_new();
    g_autofree char *model = device_id_model(run->context.device);
    entry->context = context_of("", model, run->context.environment);
    entry->purpose = g_strdup("baseline");
    entry->commit = g_strdup(run->commit);
    entry->diff = g_strdup(run->diff);
    keep_provenance(entry, run->provenance);
    return entry;
}

static void set_between_runs(Result *result, double deviation, double runs) {
    result->between_runs.deviation = deviation;
    result->between_runs.runs = runs;
}

static void keep_sampling(Result *kept, const Result *result) {
    bool is_companion = metric_is_companion(&result->metric);
    if (!is_companion && !g_str_equal(result->metric.name, METRIC_TIME))
        return;
    if (!is_companion && result_sampling(result) != SAMPLING_PLAIN)
        result_set_sampling(kept, result_sampling(result));
    const ControlReadings readings = result_control_readings(result);
    if (!isnan(readings.disturbed))
        control_readings_put(kept->details, &readings);
    if (result_follows_clock(result))
        result_set_follows_clock(kept, true);
}

void baseline_add(Run *entry, const Result *result, const RunVariance *run_variance) {
    Result *kept = result_new(result->cell, &result->metric);
    kept->status = result->status;
    kept->reason = g_strdup(result->reason);
    kept->smoke = result->smoke;
    if (result->status == STATUS_OK) {
        const Summary *summary = &result->summary;
        const RunVariance linear = run_variance_on_scale(run_variance, false, summary->value);
        /* This one run may have been disturbed, so the typical run's variance is preferred. */
        double round_variance = linear.df > 0 ? linear.round_variance : summary->linear.variance;
        kept->summary =
            stats_summary_without_samples(summary->value, summary->rounds, sqrt(round_variance));
        set_between_runs(kept, sqrt(linear.variance), linear.df + 1);
        keep_sampling(kept, result);
    }
    run_add(entry, kept);
}

RunVariance baseline_run_variance(const Result *result) {
    double deviation = result->between_runs.deviation;
    double runs = result->between_runs.runs;
    bool is_known = deviation >= 0 && runs > 1; /* false for NaN too */
    if (!is_known)
        return (RunVariance){0};
    return (RunVariance){.variance = deviation * deviation,
                         .df = (guint)fmin(runs - 1, G_MAXINT),
                         .round_variance = fmax(result->summary.linear.variance, 0),
                         .rounds = result->summary.rounds};
}

static double rounded(double value, int digits) {
    g_autofree char *text = g_strdup_printf("%.*g", digits, value);
    return g_ascii_strtod(text, NULL);
}

/* Adds the result's summary, with each of its values divided by `scale`. */
static void put_values(cJSON *object, const Result *result, const char *value_key, double scale) {
    const Summary *summary = &result->summary;
    double value = summary->value / scale, deviation = sqrt(summary->linear.variance) / scale;
    /* A count that never varies is kept to its last digit, for a threshold of zero. */
    bool varies = deviation > fabs(value) * pow(10, 1 - VALUE_DIGITS);
    const RunVariance run_variance = baseline_run_variance(result);
    json_put_number(object, value_key, varies ? rounded(value, VALUE_DIGITS) : value);
    json_put_number(object, "rounds", summary->rounds);
    json_put_number(object, "round_spread", rounded(deviation, DEVIATION_DIGITS));
    json_put_number(object, "runs", run_variance.df + 1);
    json_put_number(
        object, "run_spread",
        run_variance.df > 0 ? rounded(sqrt(run_variance.variance) / scale, DEVIATION_DIGITS) : NAN);
}

/* A companion is written as a multiple of its time, so that it follows an edit of that by hand. */
static void put_sampling(cJSON *object, const Result *time, CompanionIndex *companions) {
    EACH_JSON(detail, time->details)
        json_put_copy(object, detail->string, detail);
    for (const char *const *metric = COMPANION_METRICS; *metric; metric++) {
        const Result *companion = companion_find(companions, time, *metric);
        if (!companion || !(time->summary.value > 0))
            continue;
        cJSON *nested = cJSON_AddObjectToObject(object, *metric);
        put_values(nested, companion, "ratio", time->summary.value);
        if (result_follows_clock(companion))
            json_put_flag(nested, "follows_clock", true);
    }
}

static char *print_result(const Result *result, CompanionIndex *companions) {
    const Benchmark *benchmark = result->cell->benchmark;
    g_autoptr(cJSON) object = cJSON_CreateObject();
    result_put_cell_and_metric(object, result);
    /* The file holds the cell's identity, which has the axes sorted and leaves out those at their
     * default. json_print() wrote that text, so it parses. */
    cJSON *params = json_parse_valid(result->cell->params, benchmark->name, 1, NULL);
    cJSON_ReplaceItemInObjectCaseSensitive(object, "params", params);
    if (benchmark->version)
        json_put_text(object, "version", benchmark->version);
    if (result->smoke)
        json_put_flag(object, "smoke", true);
    json_put_text(object, "status", STATUS_NAMES[result->status]);
    if (result->status == STATUS_OK) {
        json_put_text(object, "better", BETTER_NAMES[result->metric.better]);
        put_values(object, result, "value", 1);
        put_sampling(object, result, companions);
    }
    if (result->status != STATUS_OK || result->reason)
        json_put_text(object, "reason", result->reason);
    return json_print(object);
}

/* Orders by benchmark, parameters and metric. Display order would not do: it follows the order in
 * which an axis declares its values, which the file does not keep. */
static int order_results(gconstpointer a, gconstpointer b) {
    const Result *first = *(const Result *const *)a, *second = *(const Result *const *)b;
    int order = strcmp(first->cell->benchmark->name, second->cell->benchmark->name);
    if (order == 0)
        order = strverscmp(first->cell->params, second->cell->params);
    return order ? order : metric_order(&first->metric, &second->metric);
}

/* The layout is made by hand so that each result has one line, which keeps diffs readable. */
static void print_entry(GString *text, Run *entry) {
    g_autoptr(cJSON) head = cJSON_CreateObject();
    json_put_text(head, "device", entry->context.device);
    json_put_text(head, "environment", entry->context.environment);
    json_put_text(head, "commit", entry->commit);
    if (entry->diff)
        json_put_text(head, "diff", entry->diff);
    EACH_JSON(fact, entry->provenance)
        json_put_copy(head, fact->string, fact);
    g_string_append(text, "    {\n");
    EACH_JSON(member, head) {
        g_autofree char *value = json_print(member);
        g_string_append_printf(text, "      \"%s\": %s,\n", member->string, value);
    }
    g_string_append(text, "      \"results\": [");
    g_ptr_array_sort(entry->results, order_results);
    g_autoptr(CompanionIndex) companions = companion_index_new();
    const char *separator = "";
    EACH(const Result, result, entry->results) {
        if (metric_is_companion(&result->metric))
            continue;
        g_autofree char *line = print_result(result, companions);
        g_string_append_printf(text, "%s\n        %s", separator, line);
        separator = ",";
    }
    g_string_append(text, "\n      ]\n    }");
}

static int order_entries(gconstpointer a, gconstpointer b) {
    return context_order(&(*(const Run *const *)a)->context, &(*(const Run *const *)b)->context);
}

char *baseline_print(GPtrArray *entries) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "{\n  \"schema_version\": %d,\n  \"entries\": [", BASELINE_VERSION);
    g_ptr_array_sort(entries, order_entries);
    for (guint i = 0; i < entries->len; i++) {
        g_string_append(text, i > 0 ? ",\n" : "\n");
        print_entry(text, entries->pdata[i]);
    }
    return g_string_free(g_string_append(text, "\n  ]\n}\n"), FALSE);
}

/* The fields of one result, as they are read from its line of the file. */
typedef struct {
    char *benchmark, *version, *reason;
    const cJSON *params, *sampling, *controls, *companion;
    Metric metric;
    Status status;
    bool smoke, follows_clock;
    double value, rounds, round_spread, runs, run_spread;
} BaselineResult;

static void baseline_result_clear(BaselineResult *line) {
    g_free(line->benchmark);
    g_free(line->version);
    g_free(line->reason);
    metric_clear(&line->metric);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BaselineResult, baseline_result_clear)

static const Field RESULT_FIELDS[] = {
    {.key = "benchmark",
     .read = read_name,
     .offset = offsetof(BaselineResult, benchmark),
     .required = true},
    {.key = "params",
     .read = read_json,
     .offset = offsetof(BaselineResult, params),
     .required = true},
    {.key = "metric",
     .read = read_name,
     .offset = offsetof(BaselineResult, metric.name),
     .required = true},
    {.key = "unit",
     .read = read_text,
     .offset = offsetof(BaselineResult, metric.unit),
     .required = true},
    {.key = "version", .read = read_name, .offset = offsetof(BaselineResult, version)},
    {.key = "smoke", .read = read_flag, .offset = offsetof(BaselineResult, smoke)},
    {.key = "status",
     .read = read_status,
     .offset = offsetof(BaselineResult, status),
     .required = true},
    {.key = "reason", .read = read_text, .offset = offsetof(BaselineResult, reason)},
    {.key = "better", .read = read_better, .offset = offsetof(BaselineResult, metric.better)},
    {.key = "value", .read = read_number, .offset = offsetof(BaselineResult, value)},
    {.key = "rounds", .read = read_amount, .offset = offsetof(BaselineResult, rounds)},
    {.key = "round_spread", .read = read_amount, .offset = offsetof(BaselineResult, round_spread)},
    {.key = "runs", .read = read_amount, .offset = offsetof(BaselineResult, runs)},
    {.key = "run_spread", .read = read_amount, .offset = offsetof(BaselineResult, run_spread)},
    {.key = "sampling", .read = read_json, .offset = offsetof(BaselineResult, sampling)},
    {.key = "controls", .read = read_json, .offset = offsetof(BaselineResult, controls)},
    /* read_companions() looks into these. */
    {.key = METRIC_UNDISTURBED_TIME,
     .read = read_json,
     .offset = offsetof(BaselineResult, companion)},
    {.key = METRIC_SHARED_CORE_TIME,
     .read = read_json,
     .offset = offsetof(BaselineResult, companion)},
    {.key = METRIC_PLAIN_TIME, .read = read_json, .offset = offsetof(BaselineResult, companion)},
    {0},
};

static const Field COMPANION_FIELDS[] = {
    {.key = "ratio",
     .read = read_amount,
     .offset = offsetof(BaselineResult, value),
     .required = true},
    {.key = "rounds", .read = read_amount, .offset = offsetof(BaselineResult, rounds)},
    {.key = "round_spread", .read = read_amount, .offset = offsetof(BaselineResult, round_spread)},
    {.key = "runs", .read = read_amount, .offset = offsetof(BaselineResult, runs)},
    {.key = "run_spread", .read = read_amount, .offset = offsetof(BaselineResult, run_spread)},
    {.key = "follows_clock", .read = read_flag, .offset = offsetof(BaselineResult, follows_clock)},
    {0},
};

static void set_values(Result *result, const BaselineResult *line, double scale) {
    result->summary = stats_summary_without_samples(line->value * scale, line->rounds,
                                                    line->round_spread * scale);
    set_between_runs(result, line->run_spread * scale, line->runs);
}

/* Adds to the entry the companions that the line of `time` has. */
static bool read_companions(const Reader *reader, const cJSON *object, const Result *time,
                            Run *entry) {
    for (const char *const *name = COMPANION_METRICS; *name && time->status == STATUS_OK; name++) {
        const cJSON *nested = json_get(object, *name);
        if (!nested)
            continue;
        g_auto(BaselineResult) line = {.round_spread = NAN, .run_spread = NAN};
        if (!fields_read(reader, nested, COMPANION_FIELDS, &line))
            return false;
        const Metric metric = {
            .name = (char *)*name, .unit = time->metric.unit, .role = ROLE_DIAGNOSTIC};
        Result *companion = result_new(time->cell, &metric);
        companion->smoke = time->smoke;
        set_values(companion, &line, time->summary.value);
        const ControlReadings readings = result_control_readings(time);
        control_readings_put(companion->details, &readings);
        result_set_follows_clock(companion, line.follows_clock);
        run_add(entry, companion);
    }
    return true;
}

static Result *read_result(const Reader *reader, const cJSON *object) {
    g_auto(BaselineResult) line = {.value = NAN, .round_spread = NAN, .run_spread = NAN};
    if (!fields_read(reader, object, RESULT_FIELDS, &line))
        return NULL;
    if (line.status == STATUS_OK && isnan(line.value)) {
        reader_fail(reader, object, "a result that is ok needs its \"value\"");
        return NULL;
    }
    g_autoptr(Benchmark) benchmark = benchmark_with_one_cell(reader, line.benchmark, line.params);
    if (!benchmark)
        return NULL;
    benchmark->version = g_steal_pointer(&line.version);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    Result *result = result_new(cell, &line.metric);
    result->status = line.status;
    result->reason = g_steal_pointer(&line.reason);
    result->smoke = line.smoke;
    if (line.status == STATUS_OK)
        set_values(result, &line, 1);
    if (line.sampling)
        json_put_copy(result->details, "sampling", line.sampling);
    if (line.controls)
        json_put_copy(result->details, "controls", line.controls);
    return result;
}

static bool read_results(const Reader *reader, const cJSON *array, void *entry) {
    if (!cJSON_IsArray(array))
        return reader_expect(reader, array, "a list");
    g_autoptr(GHashTable) seen = g_hash_table_new(series_hash, series_equal);
    EACH_JSON(object, array) {
        Result *result = read_result(reader, object);
        if (!result)
            return false;
        run_add(entry, result);
        bool is_new = g_hash_table_add(seen, result);
        if (!is_new)
            return reader_fail(reader, object, "this result is in its entry twice; keep one");
        if (!read_companions(reader, object, result, entry))
            return false;
    }
    return true;
}

/* Only checks the value. keep_provenance() copies it once the whole entry has been read. */
static bool check_provenance_field(const Reader *reader, const cJSON *value,
                                   G_GNUC_UNUSED void *entry) {
    return reader_check_object(reader, value);
}

static const Field ENTRY_FIELDS[] = {
    {.key = "device", .read = read_name, .offset = offsetof(Run, context.device), .required = true},
    {.key = "environment",
     .read = read_name,
     .offset = offsetof(Run, context.environment),
     .required = true},
    {.key = "commit", .read = read_name, .offset = offsetof(Run, commit), .required = true},
    {.key = "diff", .read = read_name, .offset = offsetof(Run, diff)},
    {.key = "build", .read = check_provenance_field},
    {.key = "compilers", .read = check_provenance_field},
    {.key = "packages", .read = check_provenance_field},
    {.key = "inputs", .read = check_provenance_field},
    {.key = "results", .read = read_results, .required = true},
    {0},
};

static bool read_entry_list(const Reader *reader, const cJSON *array, GPtrArray *entries) {
    EACH_JSON(object, array) {
        g_autoptr(Run) entry = run_new();
        entry->context.machine = g_strdup("");
        if (!fields_read(reader, object, ENTRY_FIELDS, entry))
            return false;
        EACH(const Run, other, entries)
            if (context_order(&other->context, &entry->context) == 0)
                return reader_fail(reader, object,
                                   "this device and environment have two entries; keep one");
        keep_provenance(entry, object);
        g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return true;
}

bool baseline_has_own_format(const char *path) {
    g_autoptr(cJSON) document = json_read_file(path, path, NULL);
    /* A file of one receipt has a schema version too, but also a digest. */
    return cJSON_IsNumber(json_get(document, "schema_version")) && !json_get(document, "sha256");
}

GPtrArray *baseline_read(const char *path, GError **error) {
    g_autoptr(cJSON) document = json_read_file(path, path, error);
    if (!document)
        return NULL;
    double version = json_number(document, "schema_version");
    if (version > BASELINE_VERSION) {
        error_set(error, "%s was written by a later bstore; upgrade this one", path);
        return NULL;
    }
    const cJSON *array = json_get(document, "entries");
    if (isnan(version) || !cJSON_IsArray(array)) {
        error_set(error, "%s is not a baseline; name a file that `bstore baseline` wrote", path);
        return NULL;
    }
    const Reader reader = {.origin = path, .is_strict = true, .error = error};
    g_autoptr(GPtrArray) entries = run_array_new();
    if (!read_entry_list(&reader, array, entries))
        return NULL;
    return g_steal_pointer(&entries);
}

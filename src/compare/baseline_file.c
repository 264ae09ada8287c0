#include "compare/baseline_file.h"

#include "device/device.h"
#include "model/record_json.h"
#include "stats/summary.h"

#include <math.h>
#include <string.h>

enum { BASELINE_VERSION = 1 };

/* Digits beyond these are noise, and would only clutter a diff. */
enum { VALUE_DIGITS = 6, DEVIATION_DIGITS = 3 };

/* What an entry keeps of a run's provenance. */
static const char *const PROVENANCE_KEYS[] = {"build", "compilers", "packages", "inputs", NULL};

static void keep_provenance(Run *entry, const cJSON *provenance) {
    entry->provenance = cJSON_CreateObject();
    for (const char *const *key = PROVENANCE_KEYS; *key; key++)
        if (json_get(provenance, *key) && json_get(provenance, *key)->child)
            json_put_copy(entry->provenance, *key, json_get(provenance, *key));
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

/* The rounds of the typical run stand for those of this one, which may have been disturbed. */
void baseline_add(Run *entry, const Result *result, const RunVariance *run_variance) {
    Result *kept = result_new(result->cell, &result->metric);
    kept->status = result->status;
    kept->reason = g_strdup(result->reason);
    kept->smoke = result->smoke;
    if (result->status == STATUS_OK) {
        const Summary *own = &result->summary;
        const RunVariance plain = run_variance_on_scale(run_variance, false, own->value);
        double variance = plain.df > 0 ? plain.round_variance : own->linear.variance;
        kept->summary = stats_describe(own->value, own->rounds, sqrt(variance));
        set_between_runs(kept, sqrt(plain.variance), plain.df + 1);
    }
    run_add(entry, kept);
}

RunVariance baseline_run_variance(const Result *result) {
    double deviation = result->between_runs.deviation;
    double runs = result->between_runs.runs;
    if (!(deviation >= 0 && runs > 1))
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

static void put_values(cJSON *object, const Result *result) {
    const Summary *summary = &result->summary;
    double deviation = sqrt(summary->linear.variance);
    /* A count that never varies is kept to its last digit, for a threshold of zero. */
    bool varies = deviation > fabs(summary->value) * pow(10, 1 - VALUE_DIGITS);
    const RunVariance run_variance = baseline_run_variance(result);
    json_put_text(object, "better", BETTER_NAMES[result->metric.better]);
    json_put_number(object, "value",
                    varies ? rounded(summary->value, VALUE_DIGITS) : summary->value);
    json_put_number(object, "rounds", summary->rounds);
    json_put_number(object, "round_spread", rounded(deviation, DEVIATION_DIGITS));
    json_put_number(object, "runs", run_variance.df + 1);
    json_put_number(object, "run_spread",
                    run_variance.df > 0 ? rounded(sqrt(run_variance.variance), DEVIATION_DIGITS)
                                        : NAN);
}

static char *print_result(const Result *result) {
    const Benchmark *benchmark = result->cell->benchmark;
    g_autoptr(cJSON) object = cJSON_CreateObject();
    result_put_measure(object, result);
    cJSON_ReplaceItemInObjectCaseSensitive(object, "params", cJSON_Parse(result->cell->params));
    if (benchmark->version)
        json_put_text(object, "version", benchmark->version);
    if (result->smoke)
        json_put_flag(object, "smoke", true);
    json_put_text(object, "status", STATUS_NAMES[result->status]);
    if (result->status == STATUS_OK)
        put_values(object, result);
    else
        json_put_text(object, "reason", result->reason);
    return json_print(object);
}

/* By identity, since the order in which values were declared is not kept. */
static int order_results(gconstpointer a, gconstpointer b) {
    const Result *first = *(const Result *const *)a, *second = *(const Result *const *)b;
    int order = strcmp(first->cell->benchmark->name, second->cell->benchmark->name);
    if (order == 0)
        order = strverscmp(first->cell->params, second->cell->params);
    return order ? order : metric_order(&first->metric, &second->metric);
}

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
    for (guint i = 0; i < entry->results->len; i++) {
        g_autofree char *line = print_result(entry->results->pdata[i]);
        g_string_append_printf(text, "%s\n        %s", i > 0 ? "," : "", line);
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

/* A result as the file has it. */
typedef struct {
    char *benchmark, *version, *reason;
    const cJSON *params;
    Metric metric;
    Status status;
    bool smoke;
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
    {0},
};

static Result *read_result(const Reader *reader, const cJSON *object) {
    g_auto(BaselineResult) line = {.value = NAN, .round_spread = NAN, .run_spread = NAN};
    if (!fields_read(reader, object, RESULT_FIELDS, &line))
        return NULL;
    if (line.status == STATUS_OK && isnan(line.value)) {
        reader_refuse(reader, object, "a result that is ok needs its \"value\"");
        return NULL;
    }
    g_autoptr(Benchmark) benchmark = benchmark_of_point(reader, line.benchmark, line.params);
    if (!benchmark)
        return NULL;
    benchmark->version = g_steal_pointer(&line.version);
    g_autoptr(Cell) cell = cell_new(benchmark, 0);
    Result *result = result_new(cell, &line.metric);
    result->status = line.status;
    result->reason = g_steal_pointer(&line.reason);
    result->smoke = line.smoke;
    if (line.status == STATUS_OK) {
        result->summary = stats_describe(line.value, line.rounds, line.round_spread);
        set_between_runs(result, line.run_spread, line.runs);
    }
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
        if (!g_hash_table_add(seen, result))
            return reader_refuse(reader, object, "this result is in its entry twice; keep one");
    }
    return true;
}

static bool check_provenance_field(const Reader *reader, const cJSON *value,
                                   G_GNUC_UNUSED void *entry) {
    return reader_map(reader, value);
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
    {.key = "results", .read = read_results, .offset = 0, .required = true},
    {0},
};

static bool read_entries(const Reader *reader, const cJSON *array, void *target) {
    GPtrArray *entries = target;
    EACH_JSON(object, array) {
        g_autoptr(Run) entry = run_new();
        entry->context.machine = g_strdup("");
        if (!fields_read(reader, object, ENTRY_FIELDS, entry))
            return false;
        EACH(const Run, other, entries)
            if (context_order(&other->context, &entry->context) == 0)
                return reader_refuse(reader, object,
                                     "this device and environment have two entries; keep one");
        keep_provenance(entry, object);
        g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return true;
}

GPtrArray *baseline_read(const char *path, GError **error) {
    g_autoptr(cJSON) document = json_read_file(path, path, error);
    if (!document)
        return NULL;
    double version = json_number(document, "schema_version");
    g_autoptr(GPtrArray) entries = run_array_new();
    if (version > BASELINE_VERSION)
        error_set(error, "%s was written by a later bstore; upgrade this one", path);
    else if (isnan(version) || !cJSON_IsArray(json_get(document, "entries")))
        error_set(error, "%s is not a baseline; name a file that `bstore baseline` wrote", path);
    else if (read_entries(&(Reader){.origin = path, .handwritten = true, .error = error},
                          json_get(document, "entries"), entries))
        return g_steal_pointer(&entries);
    return NULL;
}

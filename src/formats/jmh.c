/* Imports what the Java Microbenchmark Harness writes with -rf json. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

static bool recognises(const Document *document) {
    return json_get(json_first(document->json), "primaryMetric");
}

/* Each fork is a process, and so a round. The mode "sample" has a histogram in place of those. */
static void read_metric(const cJSON *metric, const Quantity *quantity, ImportCell *cell) {
    const cJSON *forks = json_get(metric, "rawData");
    if (json_first(forks)) {
        import_cell_add_processes(cell, quantity, forks);
        return;
    }
    double median = json_number(json_get(metric, "scorePercentiles"), "50.0");
    import_cell_add(cell, quantity, isnan(median) ? json_number(metric, "score") : median);
}

/* The unit is a time for each operation, such as "us/op", or else a rate, such as "ops/ms". */
static void read_primary_metric(const cJSON *metric, const char *unit, ImportCell *cell) {
    bool is_time = g_str_has_suffix(unit, "/op");
    g_autofree char *own_unit = g_strndup(unit, strlen(unit) - (is_time ? strlen("/op") : 0));
    read_metric(metric,
                &(Quantity){.name = is_time ? METRIC_TIME : "ops_per_second", .unit = own_unit},
                cell);
}

/* These come from profilers and from a benchmark's own counters. Until version 1.37, the names of
 * the former start with a middle dot. */
static void read_secondary_metrics(const cJSON *metrics, ImportCell *cell) {
    EACH_JSON(metric, metrics) {
        const char *name = metric->string, *unit = json_text(metric, "scoreUnit");
        if (!name || !unit)
            continue;
        Quantity quantity =
            quantity_of_counter(name + (g_str_has_prefix(name, "·") ? strlen("·") : 0));
        quantity.unit = unit;
        quantity.is_diagnostic = true;
        if (g_str_has_prefix(quantity.name, "gc."))
            quantity.direction = DIRECTION_LOWER;
        read_metric(metric, &quantity, cell);
    }
}

static cJSON *params_of(const cJSON *benchmark) {
    const cJSON *given = json_get(benchmark, "params");
    cJSON *params = cJSON_IsObject(given) ? cJSON_Duplicate(given, true) : cJSON_CreateObject();
    json_put_text(params, json_get(given, "mode") ? "jmh_mode" : "mode",
                  json_text(benchmark, "mode"));
    if (json_number(benchmark, "threads") > 1)
        json_put_copy(params, json_get(given, "threads") ? "jmh_threads" : "threads",
                      json_get(benchmark, "threads"));
    return params;
}

static Run *run_of(ImportBuilder *builder, const cJSON *benchmark) {
    const char *version = json_text(benchmark, "jdkVersion");
    bool is_new = false;
    Run *run = import_run(builder, version ? version : "", &is_new);
    if (is_new) {
        import_set_interpreter(run, "java", version);
        json_put_text(run->provenance, "vm", json_text(benchmark, "vmName"));
    }
    return run;
}

static void read_jmh(const Document *document, ImportBuilder *builder) {
    EACH_JSON(benchmark, document->json) {
        const cJSON *primary = json_get(benchmark, "primaryMetric");
        const char *unit = json_text(primary, "scoreUnit");
        if (!unit || !json_text(benchmark, "mode")) {
            import_omit(builder, json_line(benchmark),
                        "this benchmark needs a \"mode\", and a \"primaryMetric\" with a unit");
            continue;
        }
        g_autoptr(cJSON) params = params_of(benchmark);
        ImportCell *cell =
            import_distinct_cell(builder, run_of(builder, benchmark), json_line(benchmark),
                                 json_text(benchmark, "benchmark"), params, METRIC_TIME);
        read_primary_metric(primary, unit, cell);
        read_secondary_metrics(json_get(benchmark, "secondaryMetrics"), cell);
    }
}

const Importer JMH_IMPORTER = {
    .name = "jmh",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_jmh,
};

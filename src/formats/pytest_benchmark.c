/* Imports pytest-benchmark's JSON. */
#include "base/json.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"
#include "model/run_facts.h"
#include "stats/descriptive.h"

#include <string.h>

static bool recognises(const Document *document) {
    return json_get(document->json, "machine_info") &&
           cJSON_IsArray(json_get(document->json, "benchmarks"));
}

/* Whether a parameter can be an axis value. A Python object cannot, because it is written with its
 * address, which no two runs share. */
static bool is_plain(const cJSON *value) {
    if (!cJSON_IsString(value))
        return cJSON_IsNumber(value) || cJSON_IsBool(value);
    return strlen(value->valuestring) <= LIMIT_NAME_BYTES &&
           !g_str_has_prefix(value->valuestring, "UNSERIALIZABLE[");
}

/* Adds the case's parameters to `params`, and returns its name without the id in brackets. Where
 * some parameter is not plain, that id becomes an axis to tell the cases apart. */
static char *split_name(const cJSON *benchmark, cJSON *params) {
    const char *whole =
        json_text(benchmark, json_text(benchmark, "fullname") ? "fullname" : "name");
    const cJSON *given = json_get(benchmark, "params");
    bool needs_id = !cJSON_IsObject(given);
    EACH_JSON(value, needs_id ? NULL : given) {
        needs_id |= !is_plain(value);
        if (is_plain(value))
            json_put_copy(params, value->string, value);
    }
    const char *bracket = whole && g_str_has_suffix(whole, "]") ? strchr(whole, '[') : NULL;
    g_autofree char *id = bracket ? g_strndup(bracket + 1, strlen(bracket) - 2) : NULL;
    if (id && needs_id)
        json_put_text(params, json_get(params, "id") ? "pytest_id" : "id", id);
    return bracket ? g_strndup(whole, (gsize)(bracket - whole)) : g_strdup(whole);
}

static void read_stats(const cJSON *stats, ImportCell *cell) {
    const Quantity time = {.name = METRIC_TIME, .unit = "s"};
    const cJSON *data = json_get(stats, "data");
    bool has_all_samples = cJSON_GetArraySize(data) == json_number(stats, "rounds");
    EACH_JSON(seconds, data)
        if (!cJSON_IsNumber(seconds))
            has_all_samples = false;
    if (has_all_samples) {
        EACH_JSON(seconds, data)
            import_cell_add(cell, &time, seconds->valuedouble);
        return;
    }
    import_cell_summarise(
        cell, &time, json_number(stats, "median"),
        stats_deviation_of_quartiles(json_number(stats, "q1"), json_number(stats, "q3")),
        json_number(stats, "rounds"));
}

static void read_extra_info(const cJSON *extra_info, ImportCell *cell) {
    EACH_JSON(member, extra_info) {
        if (!member->string || !cJSON_IsNumber(member))
            continue;
        const Quantity quantity = quantity_of_counter(member->string);
        import_cell_add(cell, &quantity, member->valuedouble);
    }
}

static void describe_run(ImportBuilder *builder, Run *run, const cJSON *json) {
    const cJSON *machine = json_get(json, "machine_info"), *commit = json_get(json, "commit_info");
    const cJSON *cpu = json_get(machine, "cpu");
    const char *model = json_text(cpu, json_text(cpu, "brand_raw") ? "brand_raw" : "brand");
    run->context.machine = g_strdup(json_text(machine, "node"));
    import_set_cpu(run, model);
    run->started = time_from_text(json_text(json, "datetime"));
    const char *hash = json_text(commit, "id");
    if (hash && !g_str_equal(hash, "unversioned") && !g_str_equal(hash, "unknown"))
        import_set_commit(builder, run, hash, time_from_text(json_text(commit, "time")), NULL);
    run_set_branch(run, json_text(commit, "branch"));
    json_put_flag(run->provenance, "dirty", json_flag(commit, "dirty"));
    if (json_flag(commit, "dirty"))
        import_remark(
            builder,
            "it was measured with uncommitted changes, and is filed under its commit even so");
    bool is_pypy = g_strcmp0(json_text(machine, "python_implementation"), "PyPy") == 0;
    import_set_interpreter(run, is_pypy ? "pypy" : "python", json_text(machine, "python_version"));
    json_put_text(cJSON_AddObjectToObject(run->provenance, "host"), "kernel",
                  json_text(machine, "release"));
}

static void read_pytest(const Document *document, ImportBuilder *builder) {
    Run *run = import_run(builder, "", NULL);
    describe_run(builder, run, document->json);
    EACH_JSON(benchmark, json_get(document->json, "benchmarks")) {
        g_autoptr(cJSON) params = cJSON_CreateObject();
        g_autofree char *name = split_name(benchmark, params);
        const cJSON *stats = json_get(benchmark, "stats");
        if (!json_get(stats, "median")) {
            import_omit(builder, json_line(benchmark),
                        "this benchmark has no \"stats\" with a \"median\"");
            continue;
        }
        ImportCell *cell =
            import_distinct_cell(builder, run, json_line(benchmark), name, params, METRIC_TIME);
        read_stats(stats, cell);
        read_extra_info(json_get(benchmark, "extra_info"), cell);
    }
}

const Importer PYTEST_IMPORTER = {
    .name = "pytest-benchmark",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_pytest,
};

/* Imports the JSON of pyperf, which pyperformance writes too. Each of its runs is a process. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

static bool recognises(const Document *document) {
    return json_get(json_first(json_get(document->json, "benchmarks")), "runs");
}

/* What a benchmark's runs have in common is written once for it, or once for the whole file. */
static const char *metadata(const cJSON *file, const cJSON *benchmark, const char *key) {
    const cJSON *const holders[] = {json_first(json_get(benchmark, "runs")), benchmark, file};
    for (gsize i = 0; i < G_N_ELEMENTS(holders); i++)
        if (json_text(json_get(holders[i], "metadata"), key))
            return json_text(json_get(holders[i], "metadata"), key);
    return NULL;
}

static Quantity quantity_of(const char *unit) {
    if (!unit || g_str_equal(unit, "second"))
        return (Quantity){.name = METRIC_TIME, .unit = "s"};
    return g_str_equal(unit, "byte") ? (Quantity){.name = "memory", .unit = "bytes"}
                                     : (Quantity){.name = "value", .unit = ""};
}

static Run *run_of(ImportBuilder *builder, const cJSON *file, const cJSON *benchmark) {
    const char *host = metadata(file, benchmark, "hostname");
    const char *version = metadata(file, benchmark, "python_version");
    g_autofree char *key = g_strconcat(host ? host : "", " ", version, NULL);
    bool is_new = false;
    Run *run = import_run(builder, key, &is_new);
    if (!is_new)
        return run;
    run->context.machine = g_strdup(host);
    run->started = time_from_text(metadata(file, benchmark, "date"));
    import_set_cpu(run, metadata(file, benchmark, "cpu_model_name"));
    import_set_commit(builder, run, metadata(file, benchmark, "commit_id"),
                      time_from_text(metadata(file, benchmark, "commit_date")), NULL);
    /* A file that names a commit measures the interpreter itself, whose version then moves on. */
    bool is_pypy = g_strcmp0(metadata(file, benchmark, "python_implementation"), "pypy") == 0;
    if (!run->commit)
        import_set_interpreter(run, is_pypy ? "pypy" : "python", version);
    json_put_copy(run->provenance, "context", json_get(file, "metadata"));
    return run;
}

/* A run that only calibrates has no values. Before version 1.0 they were called "samples". */
static cJSON *values_by_run(const cJSON *benchmark) {
    cJSON *processes = cJSON_CreateArray();
    EACH_JSON(run, json_get(benchmark, "runs"))
        cJSON_AddItemReferenceToArray(
            processes, json_get(run, json_get(run, "values") ? "values" : "samples"));
    return processes;
}

static void read_pyperf(const Document *document, ImportBuilder *builder) {
    const cJSON *file = document->json;
    g_autoptr(cJSON) none = cJSON_CreateObject();
    EACH_JSON(benchmark, json_get(file, "benchmarks")) {
        const Quantity quantity = quantity_of(metadata(file, benchmark, "unit"));
        ImportCell *cell =
            import_distinct_cell(builder, run_of(builder, file, benchmark), json_line(benchmark),
                                 metadata(file, benchmark, "name"), none, quantity.name);
        g_autoptr(cJSON) processes = values_by_run(benchmark);
        import_cell_add_processes(cell, &quantity, processes);
    }
}

const Importer PYPERF_IMPORTER = {
    .name = "pyperf",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_pyperf,
};

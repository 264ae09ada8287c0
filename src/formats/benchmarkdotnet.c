/* Imports what the JSON exporters of BenchmarkDotNet write, brief or full. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

static const Quantity TIME = {.name = METRIC_TIME, .unit = "ns"};

static bool recognises(const Document *document) {
    return json_get(document->json, "HostEnvironmentInfo");
}

static char *name_of(const cJSON *benchmark) {
    static const char *const PARTS[] = {"Namespace", "Type", "Method"};
    GString *name = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        const char *part = json_text(benchmark, PARTS[i]);
        if (part && *part)
            g_string_append_printf(name, "%s%s", name->len > 0 ? "." : "", part);
    }
    return g_string_free(name, FALSE);
}

/* The text is as in "N=1000&Kind=Fast", and a value may hold an ampersand too. */
static void put_parameters(cJSON *params, const char *text) {
    g_auto(GStrv) pairs = g_regex_split_simple("&(?=\\w+=)", text ? text : "", 0, 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        if (halves[0] && halves[1])
            json_put_text(params, halves[0], halves[1]);
    }
}

/* The job, which holds the runtime, is named only in a text such as "Type.Method: Job(Runtime=.NET
 * 8.0) [N=1000]". A job without a name gets a random one such as "Job-QWERTY", which is left out.
 */
static void put_job(cJSON *params, const char *display_info) {
    g_auto(GStrv) parts = g_regex_split_simple("^.*?: (?:Job-[A-Z]{6})?(.+?)(?: \\[.*\\])?$",
                                               display_info ? display_info : "", 0, 0);
    if (parts[0] && parts[1] && !g_str_equal(parts[1], "DefaultJob"))
        json_put_text(params, json_get(params, "job") ? "dotnet_job" : "job", parts[1]);
}

/* Each launch is a process, and so a round. Returns whether the file has the measurements. */
static bool read_launches(const cJSON *measurements, ImportCell *cell) {
    g_autoptr(cJSON) launches = cJSON_CreateArray();
    cJSON *launch = NULL;
    double index = 0;
    EACH_JSON(each, measurements) {
        if (g_strcmp0(json_text(each, "IterationMode"), "Workload") != 0 ||
            g_strcmp0(json_text(each, "IterationStage"), "Result") != 0)
            continue;
        if (!launch || json_number(each, "LaunchIndex") != index) {
            launch = cJSON_CreateArray();
            cJSON_AddItemToArray(launches, launch);
            index = json_number(each, "LaunchIndex");
        }
        cJSON_AddItemToArray(launch, cJSON_CreateNumber(json_number(each, "Nanoseconds") /
                                                        json_number(each, "Operations")));
    }
    import_cell_add_processes(cell, &TIME, launches);
    return launch != NULL;
}

static void read_time(const cJSON *benchmark, ImportCell *cell) {
    const cJSON *statistics = json_get(benchmark, "Statistics");
    const cJSON *values = json_get(statistics, "OriginalValues");
    if (!cJSON_IsObject(statistics)) {
        import_cell_end(cell, STATUS_FAILED, "BenchmarkDotNet has no result of it; see its log");
        return;
    }
    if (read_launches(json_get(benchmark, "Measurements"), cell))
        return;
    if (json_first(values))
        import_cell_add_all(cell, &TIME, values);
    else
        import_cell_summarise(cell, &TIME, json_number(statistics, "Median"),
                              json_number(statistics, "StandardDeviation"),
                              json_number(statistics, "N"));
}

static void read_diagnosers(const cJSON *benchmark, ImportCell *cell) {
    const cJSON *allocated = json_get(json_get(benchmark, "Memory"), "BytesAllocatedPerOperation");
    if (cJSON_IsNumber(allocated))
        import_cell_add(cell, &(Quantity){.name = "allocated_bytes", .unit = "bytes"},
                        allocated->valuedouble);
    EACH_JSON(metric, json_get(benchmark, "Metrics")) {
        const cJSON *descriptor = json_get(metric, "Descriptor");
        const char *id = json_text(descriptor, "Id"), *unit = json_text(descriptor, "Unit");
        if (!id || g_str_equal(id, "Allocated Memory"))
            continue;
        Quantity quantity = quantity_of_counter(id);
        if (unit && !g_str_equal(unit, "Count"))
            quantity.unit = unit;
        quantity.direction =
            json_flag(descriptor, "TheGreaterTheBetter") ? DIRECTION_HIGHER : DIRECTION_LOWER;
        import_cell_add(cell, &quantity, json_number(metric, "Value"));
    }
}

static void read_benchmarkdotnet(const Document *document, ImportBuilder *builder) {
    const cJSON *host = json_get(document->json, "HostEnvironmentInfo");
    Run *run = import_run(builder, "", NULL);
    import_set_cpu(run, json_text(host, "ProcessorName"));
    import_set_interpreter(run, "dotnet", json_text(host, "RuntimeVersion"));
    json_put_copy(run->provenance, "context", host);
    EACH_JSON(benchmark, json_get(document->json, "Benchmarks")) {
        g_autofree char *name = name_of(benchmark);
        g_autoptr(cJSON) params = cJSON_CreateObject();
        put_parameters(params, json_text(benchmark, "Parameters"));
        put_job(params, json_text(benchmark, "DisplayInfo"));
        ImportCell *cell =
            import_distinct_cell(builder, run, json_line(benchmark), name, params, METRIC_TIME);
        read_time(benchmark, cell);
        read_diagnosers(benchmark, cell);
    }
}

const Importer BENCHMARKDOTNET_IMPORTER = {
    .name = "benchmarkdotnet",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_benchmarkdotnet,
};

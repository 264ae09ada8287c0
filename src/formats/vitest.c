/* Imports what `vitest bench --outputJson` writes. Its times are in milliseconds. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

static bool recognises(const Document *document) {
    return json_get(json_first(json_get(document->json, "files")), "groups");
}

/* The samples are there only with the setting `includeSamples`. */
static void read_benchmark(const cJSON *benchmark, ImportCell *cell) {
    const Quantity time = {.name = METRIC_TIME, .unit = "ms"};
    const cJSON *samples = json_get(benchmark, "samples");
    if (json_first(samples))
        import_cell_add_all(cell, &time, samples);
    else if (cJSON_IsNumber(json_get(benchmark, "mean")))
        import_cell_summarise(
            cell, &time, json_number(benchmark, json_get(benchmark, "median") ? "median" : "mean"),
            json_number(benchmark, "sd"), json_number(benchmark, "sampleCount"));
    else
        import_cell_end(cell, STATUS_FAILED, "vitest has no result of it, as after an exception");
}

static void read_group(const cJSON *group, ImportBuilder *builder) {
    g_autoptr(cJSON) none = cJSON_CreateObject();
    EACH_JSON(benchmark, json_get(group, "benchmarks")) {
        g_autofree char *name =
            g_strjoin(" > ", json_text(group, "fullName"), json_text(benchmark, "name"), NULL);
        read_benchmark(benchmark,
                       import_distinct_cell(builder, import_run(builder, "", NULL),
                                            json_line(benchmark), name, none, METRIC_TIME));
    }
}

static void read_vitest(const Document *document, ImportBuilder *builder) {
    EACH_JSON(file, json_get(document->json, "files"))
        EACH_JSON(group, json_get(file, "groups"))
            read_group(group, builder);
}

const Importer VITEST_IMPORTER = {
    .name = "vitest",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_vitest,
};

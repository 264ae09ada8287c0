/* Imports the Bencher Metric Format: an object of benchmarks, each an object of measures. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

/* The file has no units. These are those of the measures that Bencher defines itself. */
static const struct {
    const char *measure;
    Quantity quantity;
} MEASURES[] = {
    {"latency", {.name = METRIC_TIME, .unit = "ns"}},
    {"throughput", {.name = "ops_per_second", .unit = "ops/s"}},
    {"build-time", {.name = "build-time", .unit = "s"}},
    {"file-size", {.name = "file-size", .unit = "bytes"}},
};

static bool recognises(const Document *document) {
    EACH_JSON(benchmark, document->json)
        if (!cJSON_IsObject(benchmark))
            return false;
    return cJSON_IsObject(document->json) &&
           json_get(json_first(json_first(document->json)), "value");
}

static Quantity quantity_of(const char *measure) {
    for (gsize i = 0; i < G_N_ELEMENTS(MEASURES); i++)
        if (g_ascii_strcasecmp(MEASURES[i].measure, measure) == 0)
            return MEASURES[i].quantity;
    Quantity quantity = quantity_of_counter(measure);
    quantity.is_diagnostic = false;
    return quantity;
}

/* The bounds are left out, since each tool means something else by them. */
static void read_bencher(const Document *document, ImportBuilder *builder) {
    g_autoptr(cJSON) none = cJSON_CreateObject();
    EACH_JSON(benchmark, document->json) {
        EACH_JSON(measure, cJSON_IsObject(benchmark) ? benchmark : NULL) {
            const Quantity quantity = quantity_of(measure->string);
            ImportCell *cell =
                import_distinct_cell(builder, import_run(builder, "", NULL), json_line(measure),
                                     benchmark->string, none, quantity.name);
            import_cell_add(cell, &quantity, json_number(measure, "value"));
        }
    }
}

const Importer BENCHER_IMPORTER = {
    .name = "bencher",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_bencher,
};

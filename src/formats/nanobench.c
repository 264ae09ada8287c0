/* Imports what nanobench renders with its template `json()`. */
#include "base/json.h"
#include "formats/importer.h"
#include "model/record.h"

/* What nanobench calls a table that was given no title. */
#define UNTITLED "benchmark"

static const char *const COUNTERS[] = {"instructions", "cpucycles",  "branchinstructions",
                                       "branchmisses", "pagefaults", "contextswitches"};

static bool recognises(const Document *document) {
    return json_get(json_first(json_get(document->json, "results")), "median(elapsed)");
}

/* A measurement is of one call, which does `batch` operations. nanobench shows one operation. */
static void read_measurements(const cJSON *result, const char *key, const Quantity *quantity,
                              ImportCell *cell) {
    double batch = json_number(result, "batch") > 0 ? json_number(result, "batch") : 1;
    EACH_JSON(measurement, json_get(result, "measurements"))
        if (json_get(measurement, key))
            import_cell_add(cell, quantity, json_number(measurement, key) / batch);
}

static void read_result(const cJSON *result, ImportBuilder *builder) {
    const char *title = json_text(result, "title"), *own_name = json_text(result, "name");
    g_autofree char *name = title && !g_str_equal(title, UNTITLED)
                                ? g_strjoin("/", title, own_name, NULL)
                                : g_strdup(own_name);
    g_autoptr(cJSON) params = cJSON_CreateObject();
    if (json_number(result, "complexityN") >= 0)
        json_put_copy(params, "complexityN", json_get(result, "complexityN"));
    ImportCell *cell = import_distinct_cell(builder, import_run(builder, "", NULL),
                                            json_line(result), name, params, METRIC_TIME);
    read_measurements(result, "elapsed", &(Quantity){.name = METRIC_TIME, .unit = "s"}, cell);
    /* Where the system gives no counters, all of them are written as 0. */
    if (!(json_number(result, "median(instructions)") > 0))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        const Quantity counter = quantity_of_counter(COUNTERS[i]);
        read_measurements(result, COUNTERS[i], &counter, cell);
    }
}

static void read_nanobench(const Document *document, ImportBuilder *builder) {
    EACH_JSON(result, json_get(document->json, "results"))
        read_result(result, builder);
}

const Importer NANOBENCH_IMPORTER = {
    .name = "nanobench",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_nanobench,
};

/* Imports the baseline file of VMAF's performance gate, which has a median for each resolution,
 * back end and metric. */
#include "base/json.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

static bool recognises(const Document *document) {
    return json_get(json_first(json_get(document->json, "runs")), "resolution");
}

static Run *run_of(const cJSON *json, ImportBuilder *builder, const char *backend) {
    const cJSON *hardware = json_get(json, "hardware");
    bool is_new = false;
    Run *run = import_run(builder, backend, &is_new);
    if (is_new) {
        const char *model =
            json_text(hardware, g_str_equal(backend, "cpu") ? "cpu_model" : "gpu_model");
        run->context.device = g_strjoin(":", backend, model && *model ? model : NULL, NULL);
        run->started = time_from_text(json_text(json, "timestamp"));
        import_set_commit(builder, run, json_text(hardware, "git_hash"), 0, NULL);
        json_put_copy(run->provenance, "hardware", hardware);
    }
    return run;
}

static void read_cell(const cJSON *object, ImportCell *cell) {
    static const struct {
        const char *key;
        Quantity quantity;
    } METRICS[] = {
        {.key = "median_ms", .quantity = {.name = METRIC_TIME, .unit = "ms"}},
        {.key = "fps", .quantity = {.name = "fps", .unit = "fps"}},
        {.key = "vmaf_score",
         .quantity = {.name = "vmaf_score",
                      .unit = "",
                      .direction = DIRECTION_HIGHER,
                      .is_diagnostic = true}},
        {.key = "feature_score",
         .quantity = {.name = "feature_score",
                      .unit = "",
                      .direction = DIRECTION_HIGHER,
                      .is_diagnostic = true}},
    };
    const char *status = json_text(object, "status");
    const char *reason =
        json_text(object, json_text(object, "skip_reason") ? "skip_reason" : "status");
    if (status && !g_str_equal(status, "ok"))
        import_cell_end(cell, g_str_has_prefix(status, "skip") ? STATUS_SKIPPED : STATUS_FAILED,
                        reason);
    /* The time is added even where it is absent, so that the cell then shows as skipped. */
    for (gsize i = 0; i < G_N_ELEMENTS(METRICS); i++)
        if (i == 0 || cJSON_IsNumber(json_get(object, METRICS[i].key)))
            import_cell_add(cell, &METRICS[i].quantity, json_number(object, METRICS[i].key));
}

static void read_vmaf(const Document *document, ImportBuilder *builder) {
    EACH_JSON(object, json_get(document->json, "runs")) {
        if (!json_text(object, "backend")) {
            import_omit(builder, json_line(object), "this cell has no \"backend\"");
            continue;
        }
        g_autoptr(cJSON) params = cJSON_CreateObject();
        json_put_copy(params, "resolution", json_get(object, "resolution"));
        json_put_copy(params, "metric", json_get(object, "metric"));
        Run *run = run_of(document->json, builder, json_text(object, "backend"));
        read_cell(object, import_cell(builder, run, json_line(object), "vmaf", params));
    }
}

const Importer VMAF_IMPORTER = {
    .name = "vmaf",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_vmaf,
};

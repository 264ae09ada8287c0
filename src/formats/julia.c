/* Imports what `BenchmarkTools.save` of Julia writes: the versions, and then a list of the values
 * that were saved. Each value is a pair of its type's name and its fields. */
#include "formats/benchmark_path.h"
#include "formats/importer.h"
#include "model/record.h"

/* The name of a trial that was saved by itself, and not in a group. */
#define UNNAMED "trial"

static bool recognises(const Document *document) {
    return json_get(json_first(document->json), "BenchmarkTools");
}

/* A trial has all "times", and an estimate such as the median has one "time". */
static void read_trial(ImportBuilder *builder, const char *path, const cJSON *fields) {
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = benchmark_path_split(path, params);
    ImportCell *cell = import_distinct_cell(builder, import_run(builder, "", NULL),
                                            json_line(fields), name, params, METRIC_TIME);
    const Quantity time = {.name = METRIC_TIME, .unit = "ns"};
    if (json_get(fields, "times"))
        import_cell_add_all(cell, &time, json_get(fields, "times"));
    else
        import_cell_add(cell, &time, json_number(fields, "time"));
    import_cell_add(cell, &(Quantity){.name = "allocated_bytes", .unit = "bytes"},
                    json_number(fields, "memory"));
    import_cell_add(cell, &(Quantity){.name = "allocations", .unit = ""},
                    json_number(fields, "allocs"));
}

/* `path` has the keys of the groups that hold the value, or is NULL. */
static void read_value(ImportBuilder *builder, const char *path, const cJSON *value) {
    const char *type = cJSON_GetStringValue(json_first(value));
    const cJSON *fields = type ? value->child->next : NULL;
    if (fields && (g_str_equal(type, "Trial") || g_str_equal(type, "TrialEstimate"))) {
        read_trial(builder, path ? path : UNNAMED, fields);
    } else if (cJSON_IsObject(json_get(fields, "data"))) {
        EACH_JSON(member, json_get(fields, "data")) {
            g_autofree char *own_path =
                path ? g_strconcat(path, "/", member->string, NULL) : g_strdup(member->string);
            read_value(builder, own_path, member);
        }
    } else {
        import_omit(builder, json_line(value),
                    "this is no group, trial or estimate; save what `run` returns");
    }
}

static void read_julia(const Document *document, ImportBuilder *builder) {
    const cJSON *versions = json_first(document->json);
    import_set_interpreter(import_run(builder, "", NULL), "julia", json_text(versions, "Julia"));
    EACH_JSON(value, versions ? versions->next : NULL)
        read_value(builder, NULL, value);
}

const Importer JULIA_IMPORTER = {
    .name = "julia",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_julia,
};

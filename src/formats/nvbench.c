/* Imports nvbench's JSON. Version 1 has lists whose elements carry tags, and the earlier format has
 * objects. What nvbench calls a state is a cell on one device, and a summary is one of its
 * numbers. */
#include "formats/nvbench.h"

#include "base/json.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>

/* A summary's tag, and its name in the earlier format, which may be NULL. */
typedef const char *const SummaryNames[2];

/* The summaries that give each metric: its mean, its relative standard deviation and its number of
 * samples. */
static const struct {
    Quantity quantity;
    SummaryNames value, noise, count;
} METRICS[] = {
    {.quantity = {.name = METRIC_TIME, .unit = "s"},
     .value = {"nv/cold/time/cpu/mean", "Average CPU Time (Cold)"},
     .noise = {"nv/cold/time/cpu/stdev/relative", "CPU Relative Standard Deviation (Cold)"},
     .count = {"nv/cold/sample_size", "Number of Samples (Cold)"}},
    {.quantity = {.name = METRIC_TIME, .unit = "s"},
     .value = {"nv/cpu_only/time/cpu/mean"},
     .noise = {"nv/cpu_only/time/cpu/stdev/relative"},
     .count = {"nv/cpu_only/sample_size"}},
    {.quantity = {.name = METRIC_DEVICE_TIME, .unit = "s"},
     .value = {"nv/cold/time/gpu/mean", "Average GPU Time (Cold)"},
     .noise = {"nv/cold/time/gpu/stdev/relative", "GPU Relative Standard Deviation (Cold)"},
     .count = {"nv/cold/sample_size", "Number of Samples (Cold)"}},
    {.quantity = {.name = "batch_device_time", .unit = "s"},
     .value = {"nv/batch/time/gpu/mean", "Average GPU Time (Batch)"}},
    {.quantity = {.name = "items_per_second", .unit = "items/s"},
     .value = {"nv/cold/bw/item_rate", "Element Throughput"},
     .noise = {"nv/cold/time/gpu/stdev/relative", "GPU Relative Standard Deviation (Cold)"},
     .count = {"nv/cold/sample_size", "Number of Samples (Cold)"}},
    {.quantity = {.name = "bytes_per_second", .unit = "bytes/s"},
     .value = {"nv/cold/bw/global/bytes_per_second", "Average Global Memory Throughput"},
     .noise = {"nv/cold/time/gpu/stdev/relative", "GPU Relative Standard Deviation (Cold)"},
     .count = {"nv/cold/sample_size", "Number of Samples (Cold)"}},
};

static bool recognises(const Document *document) {
    return json_get(document->json, "devices") &&
           json_get(json_first(json_get(document->json, "benchmarks")), "states");
}

/* Lends the member of an object that is called `name`, or the element of a list whose `key` is
 * `name`. Returns NULL if there is none, or `name` is NULL. */
static const cJSON *find_named(const cJSON *container, const char *key, const char *name) {
    EACH_JSON(each, name ? container : NULL)
        if (g_strcmp0(each->string ? each->string : json_text(each, key), name) == 0)
            return each;
    return NULL;
}

/* Lends a summary's value, or gives NULL. nvbench writes numbers as text, so that none loses
 * digits. */
static const char *summary_text(const cJSON *state, SummaryNames names) {
    const cJSON *summaries = json_get(state, "summaries");
    const cJSON *tagged = find_named(summaries, "tag", names[0]);
    const cJSON *datum = find_named(json_get(tagged, "data"), "name", "value");
    if (!datum)
        datum = json_get(find_named(summaries, "tag", names[1]), "value");
    const cJSON *value = json_get(datum, "value");
    return value ? value->valuestring : NULL;
}

static double summary_number(const cJSON *state, SummaryNames names) {
    const char *text = summary_text(state, names);
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

/* Floats are rounded, since a range of them gives values such as 0.00030000000000000003. */
char *nvbench_axis_value(const char *type, const char *value) {
    return value && g_strcmp0(type, "float64") == 0
               ? g_strdup_printf("%.15g", g_ascii_strtod(value, NULL))
               : g_strdup(value);
}

static cJSON *params_of(const cJSON *state) {
    cJSON *params = cJSON_CreateObject();
    EACH_JSON(axis, json_get(state, "axis_values")) {
        const char *name = axis->string ? axis->string : json_text(axis, "name");
        const char *value = json_get(axis, "value") ? json_get(axis, "value")->valuestring : NULL;
        g_autofree char *text = nvbench_axis_value(json_text(axis, "type"), value);
        json_put_text(params, name ? name : "", text);
    }
    return params;
}

/* Cards of one model are numbered in the file's order. */
static char *name_device(const cJSON *devices, const cJSON *own) {
    guint same_model = 0, position = 0;
    EACH_JSON(device, devices) {
        if (device == own)
            position = same_model;
        if (g_strcmp0(json_text(device, "name"), json_text(own, "name")) == 0)
            same_model++;
    }
    return same_model > 1 ? g_strdup_printf("cuda:%s#%u", json_text(own, "name"), position + 1)
                          : g_strconcat("cuda:", json_text(own, "name"), NULL);
}

static Run *run_of(const cJSON *json, ImportBuilder *builder, const cJSON *state) {
    const cJSON *devices = json_get(json, "devices"), *own = NULL;
    EACH_JSON(device, devices)
        if (json_number(device, "id") == json_number(state, "device") && json_text(device, "name"))
            own = device;
    g_autofree char *name = own ? name_device(devices, own) : NULL;
    bool is_new = false;
    Run *run = import_run(builder, name ? name : "", &is_new);
    if (is_new) {
        run->context.device = g_steal_pointer(&name);
        json_put_copy(run->provenance, "device", own);
    }
    return run;
}

static void read_state(const cJSON *state, ImportCell *cell) {
    const char *reason = json_text(state, "skip_reason");
    /* nvbench reports an exception as a skip. */
    bool has_thrown = reason && g_str_has_prefix(reason, "Unexpected error");
    if (json_flag(state, "is_skipped"))
        import_cell_end(cell, has_thrown ? STATUS_FAILED : STATUS_SKIPPED, reason);
    for (gsize i = 0; i < G_N_ELEMENTS(METRICS); i++) {
        double value = summary_number(state, METRICS[i].value);
        if (summary_text(state, METRICS[i].value))
            import_cell_summarise(cell, &METRICS[i].quantity, value,
                                  value * summary_number(state, METRICS[i].noise),
                                  summary_number(state, METRICS[i].count));
    }
}

static void read_nvbench(const Document *document, ImportBuilder *builder) {
    EACH_JSON(benchmark, json_get(document->json, "benchmarks")) {
        EACH_JSON(state, json_get(benchmark, "states")) {
            g_autoptr(cJSON) params = params_of(state);
            read_state(state, import_distinct_cell(builder, run_of(document->json, builder, state),
                                                   json_line(state), json_text(benchmark, "name"),
                                                   params, METRIC_TIME));
        }
    }
}

const Importer NVBENCH_IMPORTER = {
    .name = "nvbench",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_nvbench,
};

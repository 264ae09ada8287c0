/* An unmodified program of nvbench. Each state of a benchmark, which is one combination of the
 * values of its axes, is a cell. */
#include "formats/nvbench.h"
#include "kinds/executor_harness.h"
#include "kinds/harness.h"
#include "kinds/kind.h"

#include <math.h>
#include <string.h>

static bool read_entry(const Reader *reader, const cJSON *object, BenchmarkEntry *entry) {
    static const Field FIELDS[] = {
        {.key = "nvbench",
         .read = read_program,
         .offset = offsetof(BenchmarkEntry, arguments),
         .required = true},
        {0},
    };
    return read_program_entry(reader, object, FIELDS, entry);
}

static void add_state(const char *name, const cJSON *params, cJSON *cells) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--benchmark", name, NULL);
    EACH_JSON(value, params) {
        g_autofree char *setting = g_strconcat(value->string, "=", value->valuestring, NULL);
        g_strv_builder_add_many(builder, "--axis", setting, NULL);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    harness_add_cell(cells, name, params, (const char *[]){"cuda", NULL},
                     (const char *const *)arguments);
}

/* Adds each combination of the values of this axis and those after it. `params` holds the values
 * chosen for the axes before. */
static void add_states(const char *name, const cJSON *axis, cJSON *params, cJSON *cells) {
    if (!axis) {
        add_state(name, params, cells);
        return;
    }
    const char *key = json_text(axis, "name") ? json_text(axis, "name") : "";
    EACH_JSON(value, json_get(axis, "values")) {
        const cJSON *plain = json_get(value, json_get(value, "value") ? "value" : "input_string");
        g_autofree char *text =
            nvbench_axis_value(json_text(axis, "type"), plain ? plain->valuestring : NULL);
        if (!text || cJSON_IsFalse(json_get(value, "is_active")))
            continue;
        json_put_text(params, key, text);
        add_states(name, axis->next, params, cells);
        cJSON_DeleteItemFromObjectCaseSensitive(params, key);
    }
}

/* A benchmark with too many axes counts as infinitely many states. */
static double count_states(const cJSON *benchmarks) {
    double total = 0;
    EACH_JSON(benchmark, benchmarks) {
        double states = cJSON_GetArraySize(json_get(benchmark, "axes")) > LIMIT_AXES ? INFINITY : 1;
        EACH_JSON(axis, json_get(benchmark, "axes"))
            states *= MAX(cJSON_GetArraySize(json_get(axis, "values")), 1);
        total += states;
    }
    return total;
}

static bool parse_list(G_GNUC_UNUSED const BenchmarkEntry *entry, const char *text, cJSON *cells,
                       GError **error) {
    g_autoptr(cJSON) json = json_parse(text, strlen(text), "its list", error);
    if (!json)
        return false;
    const cJSON *benchmarks = json_get(json, "benchmarks");
    if (count_states(benchmarks) > LIMIT_CELLS)
        return error_set(error, "its list is over the limit of %d cells or %d axes", LIMIT_CELLS,
                         LIMIT_AXES);

    g_autoptr(cJSON) params = cJSON_CreateObject();
    EACH_JSON(benchmark, benchmarks)
        if (json_text(benchmark, "name"))
            add_states(json_text(benchmark, "name"), json_first(json_get(benchmark, "axes")),
                       params, cells);
    return true;
}

static bool list_benchmarks(const ListRequest *request, BenchmarkList *list, GError **error) {
    return harness_list(request, "--jsonlist-benches", parse_list, list, error);
}

/* No argument chooses the device: the variables of the round leave the program only one. */
static GStrv output_arguments(const char *path) {
    return g_strdupv((char *[]){"--json", (char *)path, NULL});
}

const BenchmarkKind NVBENCH_KIND = {
    .key = "nvbench",
    .read = read_entry,
    .list = list_benchmarks,
    .executor = &HARNESS_EXECUTOR,
    .result_format = "nvbench",
    .output_arguments = output_arguments,
};

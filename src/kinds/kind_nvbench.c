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

/* One benchmark of the list. */
typedef struct {
    const cJSON *listed;
    int index;
    cJSON *cells;
} ListedBenchmark;

static bool is_type_axis(const cJSON *listed, const char *name) {
    EACH_JSON(axis, json_get(listed, "axes"))
        if (g_strcmp0(json_text(axis, "name"), name) == 0)
            return g_strcmp0(json_text(axis, "type"), "type") == 0;
    return false;
}

/* Returns the argument of --axis that selects one value, or NULL if nvbench's syntax has none: it
 * takes ":" for a range and "," for a list, and has no quoting. The program then runs every value
 * of the axis, and the cell's own result is picked out of them. A list may hold a ":", though, and
 * a type that is listed twice runs once. */
static char *select_value(const cJSON *listed, const char *axis, const char *value) {
    g_autofree char *trimmed = g_strstrip(g_strdup(value));
    if (strpbrk(axis, ":[=") || strpbrk(value, ",[]") || !*value || !g_str_equal(trimmed, value))
        return NULL;
    if (!strchr(value, ':'))
        return g_strconcat(axis, "=", value, NULL);
    return is_type_axis(listed, axis) ? g_strdup_printf("%s=[%s,%s]", axis, value, value) : NULL;
}

static void add_state(const ListedBenchmark *benchmark, const cJSON *params) {
    const char *name = json_text(benchmark->listed, "name");
    /* nvbench takes a name that starts with a digit, such as "2d_copy", for an index. */
    g_autofree char *chosen =
        g_ascii_isdigit(*name) ? g_strdup_printf("%d", benchmark->index) : g_strdup(name);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--benchmark", chosen, NULL);
    EACH_JSON(value, params) {
        g_autofree char *setting =
            select_value(benchmark->listed, value->string, value->valuestring);
        if (setting)
            g_strv_builder_add_many(builder, "--axis", setting, NULL);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    harness_add_cell(benchmark->cells, name, params, (const char *[]){"cuda", NULL},
                     (const char *const *)arguments);
}

/* Adds each combination of the values of this axis and those after it. `params` holds the values
 * chosen for the axes before. */
static void add_states(const ListedBenchmark *benchmark, const cJSON *axis, cJSON *params) {
    if (!axis) {
        add_state(benchmark, params);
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
        add_states(benchmark, axis->next, params);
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

static bool parse_list(G_GNUC_UNUSED const ListRequest *request, const char *text, cJSON *cells,
                       GError **error) {
    g_autoptr(cJSON) json = json_parse(text, strlen(text), "its list", error);
    if (!json)
        return false;
    const cJSON *benchmarks = json_get(json, "benchmarks");
    if (count_states(benchmarks) > LIMIT_CELLS)
        return error_set(error, "its list is over the limit of %d cells or %d axes", LIMIT_CELLS,
                         LIMIT_AXES);

    g_autoptr(cJSON) params = cJSON_CreateObject();
    int index = 0;
    EACH_JSON(listed, benchmarks) {
        const ListedBenchmark benchmark = {.listed = listed, .index = index++, .cells = cells};
        if (json_text(listed, "name"))
            add_states(&benchmark, json_first(json_get(listed, "axes")), params);
    }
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

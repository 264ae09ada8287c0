#include "kinds/harness.h"

#include "formats/importer.h"
#include "host/files.h"
#include "host/process.h"

#include <math.h>
#include <string.h>

const char *harness_format(EntryKind kind) {
    return kind == ENTRY_NVBENCH ? "nvbench" : "google-benchmark";
}

GStrv harness_output(EntryKind kind, const char *path) {
    g_autofree char *option = g_strconcat("--benchmark_out=", path, NULL);
    /* Its variables leave a program only the device that is being measured. */
    return g_strdupv(kind == ENTRY_NVBENCH
                         ? (char *[]){"--json", (char *)path, NULL}
                         : (char *[]){option, "--benchmark_out_format=json", NULL});
}

/* Through a file, since a list may be longer than the output that is kept of a process. */
static char *ask(const char *const *argv, const char *option, const ExecEnv *env, double timeout,
                 GError **error) {
    g_autofree char *folder = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, "list", NULL), *text = NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sh", "-c", "exec \"$@\" >\"$0\"", path, NULL);
    g_strv_builder_addv(builder, (const char **)argv);
    g_strv_builder_add(builder, option);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(Process) process = process_start(PROCESS_TOOL, (const char *const *)command, env);
    if (process_finish(process, timeout) == WAIT_OK && process_succeeded(process)) {
        g_file_get_contents(path, &text, NULL, error);
    } else {
        g_autofree char *end = process_describe_end(process);
        error_set(error, "with %s it %s", option, end);
    }
    files_remove_tree(folder);
    return text ? g_utf8_make_valid(text, -1) : NULL;
}

static cJSON *declare(cJSON *declarations, const char *name, const cJSON *params,
                      const char *const *backends) {
    cJSON *declaration = json_append_object(declarations);
    json_put_text(declaration, "name", name);
    json_put_copy(declaration, "params", params);
    json_put_texts(declaration, "backends", backends);
    return declaration;
}

static void list_google_benchmark(const BenchmarkEntry *entry, const char *text,
                                  cJSON *declarations) {
    g_auto(GStrv) instances = g_strsplit(text, "\n", -1);
    for (char **instance = instances; *instance; instance++) {
        if (!**instance)
            continue;
        g_autoptr(cJSON) params = cJSON_CreateObject();
        g_autofree char *name = google_benchmark_split_name(*instance, params);
        g_autoptr(GString) filter = g_string_new("--benchmark_filter=^");
        for (const char *at = *instance; *at; at++)
            g_string_append_printf(filter, strchr("\\.[{()*+?|^$", *at) ? "\\%c" : "%c", *at);
        cJSON *declaration = declare(declarations, name, params,
                                     entry->backends ? (const char *const *)entry->backends
                                                     : (const char *[]){"cpu", NULL});
        json_put_texts(declaration, "selection",
                       (const char *[]){g_string_append_c(filter, '$')->str, NULL});
    }
}

/* Declares each combination of the values of this axis and those after it. */
static void list_states(const char *name, const cJSON *axis, cJSON *params, cJSON *declarations) {
    if (!axis) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add_many(builder, "--benchmark", name, NULL);
        EACH_JSON(value, params) {
            g_autofree char *setting = g_strconcat(value->string, "=", value->valuestring, NULL);
            g_strv_builder_add_many(builder, "--axis", setting, NULL);
        }
        g_auto(GStrv) selection = g_strv_builder_end(builder);
        json_put_texts(declare(declarations, name, params, (const char *[]){"cuda", NULL}),
                       "selection", (const char *const *)selection);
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
        list_states(name, axis->next, params, declarations);
        cJSON_DeleteItemFromObjectCaseSensitive(params, key);
    }
}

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

cJSON *harness_list(const BenchmarkEntry *entry, const char *const *argv, const ExecEnv *env,
                    double timeout, GError **error) {
    bool is_nvbench = entry->kind == ENTRY_NVBENCH;
    g_autofree char *text =
        ask(argv, is_nvbench ? "--jsonlist-benches" : "--benchmark_list_tests=true", env, timeout,
            error);
    g_autoptr(cJSON) json =
        text && is_nvbench ? json_parse(text, strlen(text), "its list", error) : NULL;
    if (!text || (is_nvbench && !json))
        return NULL;
    if (count_states(json_get(json, "benchmarks")) > LIMIT_CELLS) {
        error_set(error, "its list is over the limit of %d cells or %d axes", LIMIT_CELLS,
                  LIMIT_AXES);
        return NULL;
    }
    g_autoptr(cJSON) declarations = cJSON_CreateArray(), params = cJSON_CreateObject();
    if (!is_nvbench)
        list_google_benchmark(entry, text, declarations);
    EACH_JSON(benchmark, json_get(json, "benchmarks"))
        if (json_text(benchmark, "name"))
            list_states(json_text(benchmark, "name"), json_first(json_get(benchmark, "axes")),
                        params, declarations);
    if (declarations->child)
        return g_steal_pointer(&declarations);
    error_set(error, "its list is empty");
    return NULL;
}

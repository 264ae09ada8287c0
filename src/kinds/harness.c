#include "kinds/harness.h"

#include "device/device.h"
#include "host/files.h"
#include "host/process.h"

GStrv harness_redirect(const char *const *command, const char *path) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sh", "-c", "exec \"$@\" >\"$0\"", path, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    return g_strv_builder_end(builder);
}

void harness_add_result(Round *round, const Result *result) {
    if (result->status != STATUS_OK && g_str_equal(result->metric.name, METRIC_TIME))
        round_fail(round, result->status, NULL, "%s", result->reason);
    for (guint i = 0; i < result->samples->len; i++)
        round_add(round, &result->metric, g_array_index(result->samples, double, i));
    if (result->samples->len == 0 && result->status == STATUS_OK)
        round_add(round, &result->metric, result->summary.value);
}

char *harness_output(const ListRequest *request, const char *option, const char *more,
                     GError **error) {
    g_autofree char *folder = g_dir_make_tmp("bstore-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *path = g_build_filename(folder, "list", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)request->argv);
    g_strv_builder_add_many(builder, option, more, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) command = harness_redirect((const char *const *)words, path);

    g_autofree char *text = NULL;
    g_autoptr(Process) process =
        process_start(PROCESS_UNTIMED, (const char *const *)command, request->env);
    if (process_finish(process, benchmark_entry_timeout(request->entry)) == WAIT_OK &&
        process_succeeded(process)) {
        g_file_get_contents(path, &text, NULL, error);
    } else {
        g_autofree char *end = process_describe_end(process);
        error_set(error, "with %s it %s", option, end);
    }
    files_remove_tree(folder);
    return text ? g_utf8_make_valid(text, -1) : NULL;
}

const char *const *harness_backends(const BenchmarkEntry *entry) {
    static const char *const ONLY_CPU[] = {BACKEND_CPU, NULL};
    return entry->backends ? (const char *const *)entry->backends : ONLY_CPU;
}

void harness_add_cell(cJSON *cells, const char *name, const cJSON *params,
                      const char *const *backends, const char *const *arguments) {
    cJSON *cell = json_append_object(cells);
    json_put_text(cell, "name", name);
    json_put_copy(cell, "params", params);
    json_put_texts(cell, "backends", backends);
    json_put_texts(cell, "arguments", arguments);
}

static cJSON *list_cells(const ListRequest *request, const char *list_option, HarnessParse *parse,
                         GError **error) {
    g_autofree char *text = harness_output(request, list_option, NULL, error);
    g_autoptr(cJSON) cells = cJSON_CreateArray();
    if (!text || !parse(request, text, cells, error))
        return NULL;
    if (!cells->child) {
        error_set(error, "its list is empty");
        return NULL;
    }
    return g_steal_pointer(&cells);
}

static Declaration *read_cell(const Reader *reader, const cJSON *cell) {
    static const Field FIELDS[] = {{.key = "arguments", .read = read_texts}, {0}};
    g_auto(GStrv) arguments = NULL;
    Declaration *declaration =
        declaration_read(reader, cell, (FieldSet){.fields = FIELDS, .base = (void *)&arguments});
    if (declaration)
        declaration->harness_arguments = g_steal_pointer(&arguments);
    return declaration;
}

bool harness_list(const ListRequest *request, const char *list_option, HarnessParse *parse,
                  BenchmarkList *list, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(cJSON) cells = list_cells(request, list_option, parse, &cause);
    if (!cells) {
        g_auto(Round) round = round_new(NULL);
        round_fail(&round, STATUS_FAILED, NULL, "%s", cause->message);
        return benchmark_list_add_failure(list, request->label, &round, error);
    }
    return harness_declare_cells(request, cells, list, error);
}

bool harness_declare_cells(const ListRequest *request, const cJSON *cells, BenchmarkList *list,
                           GError **error) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(cell_hash, cell_equal, (GDestroyNotify)cell_unref, NULL);
    EACH_JSON(cell, cells) {
        g_autoptr(Declaration) declaration =
            read_cell(&(Reader){.origin = request->label, .error = error}, cell);
        if (!declaration)
            return false;
        /* Instances that differ only in how long they are measured are one cell. */
        bool is_new = g_hash_table_add(seen, cell_new(declaration->benchmark, 0));
        if (is_new &&
            !benchmark_list_take(list, request->entry, g_steal_pointer(&declaration), error))
            return false;
    }
    return true;
}

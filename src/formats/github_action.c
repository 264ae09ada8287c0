/* Imports the data.js of github-action-benchmark, which is a history of single values from other
 * tools, and the list of such values that a project writes for its "custom" tools. */
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/go.h"
#include "formats/google_benchmark.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

/* What the action calls a suite that was given no name. */
#define UNNAMED_SUITE "Benchmark"

static bool recognises(const Document *document) {
    return g_str_has_prefix(document->text + strspn(document->text, " \t\r\n"),
                            "window.BENCHMARK_DATA");
}

/* The action keeps a whole line of Go's as one entry, with all values but the first in its "unit".
 * Later versions add an entry "NAME - UNIT" for each value. Those are skipped if `whole_lines`, a
 * set of names, shows that the whole line was read. */
static void read_go_bench(ImportBuilder *builder, Run *run, const cJSON *bench,
                          GHashTable *whole_lines) {
    const char *given = json_text(bench, "name"), *unit = json_text(bench, "unit");
    g_autofree char *ending = g_strconcat(" - ", unit, NULL);
    bool is_part = g_str_has_suffix(given, ending);
    g_autofree char *whole = g_strndup(given, strlen(given) - (is_part ? strlen(ending) : 0));
    if (is_part && g_hash_table_contains(whole_lines, whole))
        return;
    if (!is_part)
        g_hash_table_add(whole_lines, (void *)given);
    g_autoptr(cJSON) params = cJSON_CreateObject();
    g_autofree char *name = go_split_name(whole, params);
    g_autofree char *values = g_strdup_printf("%.17g %s", json_number(bench, "value"), unit);
    if (!go_add_values(import_cell(builder, run, json_line(bench), name, params), values, NULL))
        import_omit(builder, json_line(bench), "this \"unit\" is not as Go writes it");
}

/* The action's own readers say nothing that the unit does not. */
static Direction direction_of(const char *tool) {
    if (g_strcmp0(tool, "customBiggerIsBetter") == 0)
        return DIRECTION_HIGHER;
    return g_strcmp0(tool, "customSmallerIsBetter") == 0 ? DIRECTION_LOWER : DIRECTION_UNSTATED;
}

static bool is_usable(ImportBuilder *builder, const cJSON *bench) {
    bool is_whole = json_text(bench, "name") && json_text(bench, "unit");
    if (!is_whole)
        import_omit(builder, json_line(bench), "this benchmark needs a \"name\" and a \"unit\"");
    return is_whole;
}

/* Projects' own scripts often write the number as a text. */
static double value_of(const cJSON *bench) {
    const char *text = json_text(bench, "value");
    if (!text)
        return json_number(bench, "value");
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    return *text && !*end ? value : NAN;
}

static void read_bench(ImportBuilder *builder, Run *run, const cJSON *bench, const char *tool) {
    g_autoptr(cJSON) params = cJSON_CreateObject();
    const char *given = json_text(bench, "name");
    g_autofree char *name = g_strcmp0(tool, "googlecpp") == 0
                                ? google_benchmark_split_name(given, params)
                                : g_strdup(given);
    g_auto(GStrv) halves = g_strsplit(json_text(bench, "unit"), "/", 2);
    bool is_per_call =
        halves[0] && (!halves[1] || g_str_equal(halves[1], "iter") || g_str_equal(halves[1], "op"));
    g_autofree char *numerator = is_per_call ? units_normalise(halves[0], &(double){1}) : NULL;
    Direction direction = direction_of(tool);
    bool is_time = g_strcmp0(numerator, UNIT_SECONDS) == 0 && direction != DIRECTION_HIGHER;
    const Quantity quantity = {.name = is_time ? METRIC_TIME : "value",
                               .unit = is_time ? halves[0] : json_text(bench, "unit"),
                               .direction = direction};
    /* Google Benchmark's repetitions are entries of one name. */
    int line = json_line(bench);
    ImportCell *cell = g_strcmp0(tool, "googlecpp") == 0
                           ? import_cell(builder, run, line, name, params)
                           : import_distinct_cell(builder, run, line, name, params, quantity.name);
    import_cell_add(cell, &quantity, value_of(bench));
}

static void read_entry(ImportBuilder *builder, const char *suite, const cJSON *entry) {
    g_autofree char *key = g_strdup_printf("%u", builder->runs->len);
    Run *run = import_run(builder, key, NULL);
    const cJSON *commit = json_get(entry, "commit");
    const char *tool = json_text(entry, "tool");
    run->context.environment = g_strcmp0(suite, UNNAMED_SUITE) == 0 ? NULL : g_strdup(suite);
    run->started = time_from_milliseconds(json_number(entry, "date"));
    import_set_commit(builder, run, json_text(commit, "id"),
                      time_from_text(json_text(commit, "timestamp")), json_text(commit, "message"));
    json_put_text(run->provenance, "tool", tool);
    g_autoptr(GHashTable) whole_lines = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_JSON(bench, json_get(entry, "benches")) {
        if (!is_usable(builder, bench))
            continue;
        if (g_strcmp0(tool, "go") == 0)
            read_go_bench(builder, run, bench, whole_lines);
        else
            read_bench(builder, run, bench, tool);
    }
}

static void read_github_action(const Document *document, ImportBuilder *builder) {
    const char *start = document->text + strcspn(document->text, "{");
    g_autofree char *text = g_strchomp(g_strdup(start));
    if (g_str_has_suffix(text, ";"))
        text[strlen(text) - 1] = '\0';
    g_autoptr(cJSON) json = json_parse_valid(
        text, builder->path, text_line_at(document->text, start), &builder->failure);
    EACH_JSON(suite, json_get(json, "entries"))
        EACH_JSON(entry, suite)
            read_entry(builder, suite->string, entry);
}

const Importer GITHUB_ACTION_IMPORTER = {
    .name = "github-action-benchmark",
    .endings = (const char *const[]){".js", NULL},
    .recognises = recognises,
    .read = read_github_action,
};

static bool recognises_list(const Document *document) {
    const cJSON *first = cJSON_IsArray(document->json) ? document->json->child : NULL;
    return json_get(first, "name") && json_get(first, "value");
}

static void read_custom_list(const Document *document, ImportBuilder *builder) {
    EACH_JSON(bench, document->json)
        if (is_usable(builder, bench))
            read_bench(builder, import_run(builder, "", NULL), bench, NULL);
}

const Importer GITHUB_ACTION_LIST_IMPORTER = {
    .name = "github-action-list",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises_list,
    .read = read_custom_list,
};

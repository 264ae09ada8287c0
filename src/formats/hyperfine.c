/* hyperfine's --export-json. It keeps each command as it ran, so a benchmark's name is found by
 * putting the parameters' placeholders back. */
#include "formats/importer.h"

#include <math.h>
#include <string.h>

enum { MAX_TEMPLATES = 50 };

static bool recognises(const Document *document) {
    const cJSON *results = json_get(document->json, "results");
    return cJSON_IsArray(results) && (!results->child || json_get(results->child, "command") ||
                                      json_get(results->child, "times"));
}

/* Whether `value` stands at `at` as a whole word; or, unless it must be `alone`, as a whole number.
 */
static bool occurs_at(const char *command, const char *at, const char *value, bool as_word) {
    int kinds = as_word || !g_ascii_isdigit(*value) ? G_ASCII_ALNUM : G_ASCII_DIGIT;
    return g_str_has_prefix(at, value) &&
           !(at > command && g_ascii_table[(guchar)at[-1]] & kinds) &&
           !(g_ascii_table[(guchar)at[strlen(value)]] & kinds);
}

static bool occurs_as_word(const char *command, const char *value) {
    for (const char *at = strstr(command, value); at; at = strstr(at + 1, value))
        if (occurs_at(command, at, value, true))
            return true;
    return false;
}

/* The longest parameter whose value stands at `at`. With `is_sparing`, one that stands alone
 * somewhere is not looked for within words. */
static const cJSON *parameter_at(const char *command, const char *at, const cJSON *parameters,
                                 bool prefers_words) {
    const cJSON *longest = NULL;
    EACH_JSON(parameter, parameters) {
        const char *value = cJSON_GetStringValue(parameter);
        if (parameter->string && value && *value && g_str_has_prefix(at, value) &&
            occurs_at(command, at, value, prefers_words && occurs_as_word(command, value)) &&
            (!longest || strlen(value) > strlen(longest->valuestring)))
            longest = parameter;
    }
    return longest;
}

static char *template_of(const cJSON *result, bool prefers_words) {
    const char *command = json_text(result, "command");
    GString *template = g_string_new(NULL);
    for (const char *at = command; *at;) {
        const cJSON *parameter =
            parameter_at(command, at, json_get(result, "parameters"), prefers_words);
        if (parameter)
            g_string_append_printf(template, "{%s}", parameter->string);
        else
            g_string_append_c(template, *at);
        at += parameter ? strlen(parameter->valuestring) : 1;
    }
    return g_string_free(template, FALSE);
}

static bool explains(const char *template, const cJSON *result) {
    g_autoptr(GString) command = g_string_new(template);
    EACH_JSON(parameter, json_get(result, "parameters")) {
        g_autofree char *placeholder = g_strconcat("{", parameter->string, "}", NULL);
        if (cJSON_IsString(parameter))
            g_string_replace(command, placeholder, parameter->valuestring, 0);
    }
    return g_str_equal(command->str, json_text(result, "command"));
}

static int most_explained_first(gconstpointer a, gconstpointer b, void *counts) {
    return GPOINTER_TO_INT(g_hash_table_lookup(counts, *(const char *const *)b)) -
           GPOINTER_TO_INT(g_hash_table_lookup(counts, *(const char *const *)a));
}

/* A value may also be a constant of the command. Its template then explains fewer results. */
static GPtrArray *rank_templates(const cJSON *results) {
    GPtrArray *templates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (int prefers_words = 1; prefers_words >= 0; prefers_words--)
        EACH_JSON(result, results) {
            g_autofree char *template = template_of(result, prefers_words);
            if (g_hash_table_contains(counts, template) || templates->len == MAX_TEMPLATES)
                continue;
            int count = 0;
            EACH_JSON(other, results)
                count += explains(template, other);
            g_hash_table_insert(counts, template, GINT_TO_POINTER(count));
            g_ptr_array_add(templates, g_steal_pointer(&template));
        }
    g_ptr_array_sort_with_data(templates, most_explained_first, counts);
    return templates;
}

static char *name_of(const cJSON *result, const GPtrArray *templates) {
    EACH(const char, template, templates)
        if (explains(template, result))
            return g_strdup(template);
    return template_of(result, true);
}

static void read_result(const cJSON *result, ImportCell *cell) {
    EACH_JSON(code, json_get(result, "exit_codes")) {
        g_autofree char *reason =
            cJSON_IsNumber(code) ? g_strdup_printf("it exited with status %g", code->valuedouble)
                                 : g_strdup("a signal ended it");
        if (!cJSON_IsNumber(code) || code->valuedouble != 0)
            import_cell_end(cell, STATUS_FAILED, reason);
    }
    const Quantity time = {.name = METRIC_TIME, .unit = "s"};
    EACH_JSON(seconds, json_get(result, "times"))
        import_cell_add(cell, &time, cJSON_GetNumberValue(seconds));
    if (!json_first(json_get(result, "times")))
        import_cell_summarise(cell, &time,
                              json_number(result, json_get(result, "median") ? "median" : "mean"),
                              NAN, 1);
    /* It is only a mean, so no comparison could tell its noise. */
    if (json_get(result, "user"))
        import_cell_add(cell, &(Quantity){.name = "cpu_time", .unit = "s", .is_diagnostic = true},
                        json_number(result, "user") + json_number(result, "system"));
    EACH_JSON(bytes, json_get(result, "memory_usage_byte"))
        import_cell_add(cell, &(Quantity){.name = METRIC_PEAK_RSS, .unit = "bytes"},
                        cJSON_GetNumberValue(bytes));
}

static void read_hyperfine(const Document *document, ImportBuilder *builder) {
    const cJSON *results = json_get(document->json, "results");
    EACH_JSON(result, results) {
        if (!json_text(result, "command") ||
            !cJSON_IsNumber(json_get(result, "times") ? json_first(json_get(result, "times"))
                                                      : json_get(result, "mean"))) {
            import_fail(builder, json_line(result),
                        "this result needs a \"command\", and \"times\" that are numbers");
            return;
        }
        if (strlen(json_text(result, "command")) > LIMIT_NAME_BYTES) {
            import_fail(builder, json_line(result),
                        "this command is over the limit of %d bytes; name it with hyperfine's "
                        "--command-name",
                        LIMIT_NAME_BYTES);
            return;
        }
    }
    g_autoptr(GPtrArray) templates = rank_templates(results);
    g_autoptr(cJSON) none = cJSON_CreateObject();
    EACH_JSON(result, results) {
        g_autofree char *name = name_of(result, templates);
        const cJSON *parameters = json_get(result, "parameters");
        read_result(result, import_cell(builder, import_run(builder, "", NULL), json_line(result),
                                        name, cJSON_IsObject(parameters) ? parameters : none));
    }
}

const Importer HYPERFINE_IMPORTER = {
    .name = "hyperfine",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_hyperfine,
};

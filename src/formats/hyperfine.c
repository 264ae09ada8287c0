/* Imports what hyperfine's --export-json writes.
 *
 * The file has each command as it ran, such as "sleep 3", and the values of its parameters. A
 * benchmark's name is the template that the user gave, such as "sleep {delay}". It is recovered by
 * putting the placeholders back. */
#include "formats/hyperfine.h"

#include "base/json.h"
#include "formats/import_builder.h"
#include "formats/importer.h"
#include "model/record.h"

#include <math.h>
#include <string.h>

enum { MAX_TEMPLATES = 50 };

static bool recognises(const Document *document) {
    const cJSON *results = json_get(document->json, "results");
    return cJSON_IsArray(results) && (!results->child || json_get(results->child, "command") ||
                                      json_get(results->child, "times"));
}

/* Whether `value` occurs at `at` as a whole word. Without `as_word`, a value that starts with a
 * digit need only be a whole number, as the 4 in "-j4" is. */
static bool occurs_at(const char *command, const char *at, const char *value, bool as_word) {
    if (!g_str_has_prefix(at, value))
        return false;
    int joining = as_word || !g_ascii_isdigit(*value) ? G_ASCII_ALNUM : G_ASCII_DIGIT;
    bool is_joined_before = at > command && (g_ascii_table[(guchar)at[-1]] & joining);
    bool is_joined_after = g_ascii_table[(guchar)at[strlen(value)]] & joining;
    return !is_joined_before && !is_joined_after;
}

static bool occurs_as_word(const char *command, const char *value) {
    for (const char *at = strstr(command, value); at; at = strstr(at + 1, value))
        if (occurs_at(command, at, value, true))
            return true;
    return false;
}

/* Lends the parameter with the longest value that occurs at `at`, or gives NULL. With
 * `prefers_words`, a value that is a whole word somewhere in the command is not looked for inside
 * words. */
static const cJSON *parameter_at(const char *command, const char *at, const cJSON *parameters,
                                 bool prefers_words) {
    const cJSON *longest = NULL;
    EACH_JSON(parameter, parameters) {
        const char *value = cJSON_GetStringValue(parameter);
        if (!parameter->string || !value || !*value || !g_str_has_prefix(at, value))
            continue;
        bool as_word = prefers_words && occurs_as_word(command, value);
        bool is_longest = !longest || strlen(value) > strlen(longest->valuestring);
        if (is_longest && occurs_at(command, at, value, as_word))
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

/* Whether the template, filled with the result's parameters, gives the result's command. */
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

/* Returns the possible templates, with those that explain the most results first. A parameter's
 * value may also be a constant of the command, and a template that mistakes the constant for it
 * explains fewer results. */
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
    /* The file has only the mean CPU time. Its noise is unknown, so it must not be judged. */
    if (json_get(result, "user"))
        import_cell_add(cell, &(Quantity){.name = "cpu_time", .unit = "s", .is_diagnostic = true},
                        json_number(result, "user") + json_number(result, "system"));
}

/* hyperfine may give the peak of all the processes that it has started so far. `*earlier_peak` is
 * that of the earlier commands, and a value that equals it says nothing of this command. */
static void read_memory(const cJSON *result, ImportCell *cell, double *earlier_peak) {
    const Quantity memory = {.name = METRIC_PEAK_RSS, .unit = "bytes"};
    double peak = *earlier_peak;
    EACH_JSON(each, json_get(result, "memory_usage_byte")) {
        double bytes = cJSON_GetNumberValue(each);
        if (bytes == *earlier_peak)
            import_cell_skip(cell, &memory, "hyperfine repeated the peak of an earlier command");
        else
            import_cell_add(cell, &memory, bytes);
        peak = fmax(peak, bytes);
    }
    *earlier_peak = peak;
}

static bool is_usable(ImportBuilder *builder, const cJSON *result) {
    const cJSON *times = json_get(result, "times");
    const cJSON *first_time = times ? json_first(times) : json_get(result, "mean");
    if (!json_text(result, "command") || !cJSON_IsNumber(first_time))
        import_omit(builder, json_line(result),
                    "this result needs a \"command\", and \"times\" that are numbers");
    else if (strlen(json_text(result, "command")) > LIMIT_NAME_BYTES)
        import_omit(builder, json_line(result),
                    "this command is over the limit of %d bytes; name it with hyperfine's "
                    "--command-name",
                    LIMIT_NAME_BYTES);
    else
        return true;
    return false;
}

void hyperfine_read_results(ImportBuilder *builder, const cJSON *results) {
    g_autoptr(cJSON) usable = cJSON_CreateArray();
    EACH_JSON(result, results)
        if (is_usable(builder, result))
            cJSON_AddItemReferenceToArray(usable, (cJSON *)result);
    g_autoptr(GPtrArray) templates = rank_templates(usable);
    g_autoptr(cJSON) none = cJSON_CreateObject();
    double peak = NAN;
    EACH_JSON(result, usable) {
        g_autofree char *name = name_of(result, templates);
        const cJSON *parameters = json_get(result, "parameters");
        ImportCell *cell =
            import_distinct_cell(builder, import_run(builder, "", NULL), json_line(result), name,
                                 cJSON_IsObject(parameters) ? parameters : none, METRIC_TIME);
        read_result(result, cell);
        read_memory(result, cell, &peak);
    }
}

static void read_hyperfine(const Document *document, ImportBuilder *builder) {
    hyperfine_read_results(builder, json_get(document->json, "results"));
}

const Importer HYPERFINE_IMPORTER = {
    .name = "hyperfine",
    .endings = (const char *const[]){".json", NULL},
    .is_json = true,
    .recognises = recognises,
    .read = read_hyperfine,
};

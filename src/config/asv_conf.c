#include "config/asv_conf.h"

#include "base/text.h"
#include "config/python_options.h"

#include <string.h>

char *asv_conf_find(const char *folder) {
    static const char *const NAMES[] = {ASV_CONF_NAME, (ASV_CONF_NAME "c")};
    for (gsize i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *path = g_build_filename(folder, NAMES[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool asv_conf_is(const char *path, const cJSON *document) {
    g_autofree char *name = g_path_get_basename(path);
    return cJSON_IsObject(document) &&
           (g_str_has_prefix(name, ASV_CONF_NAME) ||
            (json_get(document, "repo") && !json_get(document, "benchmarks")));
}

/* asv matches from the start of a name, and of several patterns takes the largest threshold. */
static int largest_first(gconstpointer a, gconstpointer b) {
    double first = (*(const cJSON *const *)a)->valuedouble,
           second = (*(const cJSON *const *)b)->valuedouble;
    return (first < second) - (first > second);
}

static void put_thresholds(cJSON *config, const cJSON *fractions) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    EACH_JSON(fraction, fractions)
        if (fraction->string && cJSON_IsNumber(fraction))
            g_ptr_array_add(sorted, (void *)fraction);
    g_ptr_array_sort(sorted, largest_first);
    cJSON *thresholds = cJSON_AddArrayToObject(config, "thresholds");
    EACH(const cJSON, fraction, sorted) {
        g_autofree char *pattern = g_strdup_printf("^(?:%s)", fraction->string);
        cJSON *threshold = json_append_object(thresholds);
        json_put_text(threshold, "bench", pattern);
        json_put_number(threshold, "pct", fraction->valuedouble * 100);
        json_set_lines(threshold, json_line(fraction));
    }
}

#define EXISTING "existing"

/* The keys that bstore.json has too, with the same meaning. */
static const char *const SAME_KEYS[] = {
    "project", "repo", "branches", "launch_method", "regressions_first_commits", NULL};

/* The other keys that have an effect, apart from those of "python_environments". */
static const char *const TRANSLATED_KEYS[] = {
    "version",         "benchmark_dir",          "results_dir",      "default_benchmark_timeout",
    "show_commit_url", "regressions_thresholds", "wheel_cache_size", NULL};

/* asv takes "" for a setting that is left out, except in a command. */
static void put_if_given(cJSON *object, const char *key, const cJSON *value) {
    bool is_blank =
        cJSON_IsString(value) && !*value->valuestring && !g_str_has_suffix(key, "_command");
    if (value && !cJSON_IsNull(value) && !is_blank)
        json_put_copy(object, key, value);
}

static bool is_existing(const cJSON *document) {
    const char *type = json_text(document, "environment_type");
    return type && g_str_has_prefix(type, EXISTING);
}

static void put_suite(cJSON *config, const cJSON *document) {
    cJSON *list = cJSON_AddArrayToObject(config, "benchmarks"), *entry = json_append_object(list);
    const cJSON *folder = json_get(document, "benchmark_dir");
    json_put_text(entry, "python", cJSON_IsString(folder) ? folder->valuestring : "benchmarks");
    const char *colon =
        is_existing(document) ? strchr(json_text(document, "environment_type"), ':') : NULL;
    if (colon && colon[1] && !g_str_equal(colon, ":same"))
        json_put_text(entry, "interpreter", colon + 1);
    json_set_lines(list, json_line(folder ? folder : document));
    put_if_given(entry, "timeout", json_get(document, "default_benchmark_timeout"));
}

static void put_environments(cJSON *config, const cJSON *document, const char *const *keys) {
    cJSON *section = cJSON_AddObjectToObject(config, "python_environments");
    json_set_lines(section, json_line(document));
    for (; *keys; keys++)
        put_if_given(section, *keys, json_get(document, *keys));
    if (!json_get(section, "build_cache_size"))
        put_if_given(section, "build_cache_size", json_get(document, "wheel_cache_size"));
    bool names_conda = json_first(json_get(section, "conda_channels")) ||
                       json_get(section, "conda_environment_file");
    if (!json_get(section, "environment_type") && names_conda)
        json_put_text(section, "environment_type", "conda");
}

static bool has_effect(const cJSON *member, const char *const *environment_keys) {
    const char *key = member->string;
    bool is_git = g_str_equal(key, "dvcs") && g_strcmp0(cJSON_GetStringValue(member), "git") == 0;
    return is_git || g_str_equal(key, "environment_type") || text_index(SAME_KEYS, key) >= 0 ||
           text_index(TRANSLATED_KEYS, key) >= 0 || text_index(environment_keys, key) >= 0;
}

AsvTranslation asv_conf_translate(const cJSON *document) {
    cJSON *config = cJSON_CreateObject();
    json_set_lines(config, json_line(document));
    for (const char *const *key = SAME_KEYS; *key; key++)
        put_if_given(config, *key, json_get(document, *key));
    put_if_given(config, "commit_url", json_get(document, "show_commit_url"));
    if (json_first(json_get(document, "regressions_thresholds")))
        put_thresholds(config, json_get(document, "regressions_thresholds"));
    put_suite(config, document);
    g_autofree const char **environment_keys = is_existing(document) ? NULL : python_options_keys();
    if (environment_keys)
        put_environments(config, document, environment_keys);

    g_autoptr(GStrvBuilder) unused = g_strv_builder_new();
    EACH_JSON(member, document)
        if (!has_effect(member, environment_keys))
            g_strv_builder_add(unused, member->string);
    const cJSON *section = json_get(config, "python_environments");
    return (AsvTranslation){
        .config = config,
        .unused_keys = g_strv_builder_end(unused),
        .may_use_existing =
            !json_get(section, "environment_type") && !json_first(json_get(section, "matrix")),
    };
}

char *asv_results_folder(const char *folder) {
    g_autofree char *path = asv_conf_find(folder);
    g_autoptr(cJSON) document = path ? json_read_file(path, path, NULL) : NULL;
    if (!document)
        return NULL;
    const char *name =
        json_text(document, "results_dir") ? json_text(document, "results_dir") : "results";
    return g_path_is_absolute(name) || g_str_equal(folder, ".")
               ? g_strdup(name)
               : g_build_filename(folder, name, NULL);
}

#include "config/asv_conf.h"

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

/* Where "repo" is an address, asv keeps a mirror in a folder named after the project. */
static char *find_repository(const cJSON *document, const char *config_folder) {
    const char *const names[] = {json_text(document, "repo"), json_text(document, "project")};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *folder =
            names[i] ? g_canonicalize_filename(names[i], config_folder) : NULL;
        if (folder && g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static const char *describe_environments(const cJSON *document) {
    const char *type = json_text(document, "environment_type");
    if (type && !g_str_has_prefix(type, "existing"))
        return g_intern_string(type);
    return json_first(json_get(document, "matrix")) ? "matrix" : NULL;
}

static cJSON *translate_settings(const cJSON *document) {
    cJSON *own = cJSON_CreateObject();
    cJSON *entry = json_append_object(cJSON_AddArrayToObject(own, "benchmarks"));
    const cJSON *folder = json_get(document, "benchmark_dir");
    json_put_text(entry, "python", cJSON_IsString(folder) ? folder->valuestring : "benchmarks");
    json_set_lines(own, json_line(folder ? folder : document));
    json_put_copy(entry, "timeout", json_get(document, "default_benchmark_timeout"));
    json_put_copy(own, "project", json_get(document, "project"));
    json_put_copy(own, "main_branch", json_first(json_get(document, "branches")));
    const char *commit_url = json_text(document, "show_commit_url");
    if (commit_url && *commit_url)
        json_put_text(own, "commit_url", commit_url);
    put_thresholds(own, json_get(document, "regressions_thresholds"));
    return own;
}

AsvTranslation asv_conf_translate(const cJSON *document, const char *folder) {
    return (AsvTranslation){
        .config = translate_settings(document),
        .repository = find_repository(document, folder),
        .unsupported_env_type = describe_environments(document),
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

#include "work/asv_config.h"

bool asv_config_is(const cJSON *document) {
    return json_get(document, "repo") && !json_get(document, "benchmarks");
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

cJSON *asv_config_translate(const cJSON *document) {
    cJSON *config = cJSON_CreateObject();
    cJSON *entry = json_append_object(cJSON_AddArrayToObject(config, "benchmarks"));
    const cJSON *folder = json_get(document, "benchmark_dir");
    json_put_text(entry, "python", cJSON_IsString(folder) ? folder->valuestring : "benchmarks");
    json_set_lines(config, json_line(folder ? folder : document));
    json_put_copy(entry, "timeout", json_get(document, "default_benchmark_timeout"));
    json_put_copy(config, "project", json_get(document, "project"));
    json_put_copy(config, "main_branch", json_first(json_get(document, "branches")));
    put_thresholds(config, json_get(document, "regressions_thresholds"));
    return config;
}

char *asv_results_folder(const char *folder) {
    g_autofree char *path = g_build_filename(folder, ASV_CONFIG_NAME, NULL);
    g_autoptr(cJSON) document =
        g_file_test(path, G_FILE_TEST_EXISTS) ? json_read_file(path, path, NULL) : NULL;
    if (!document)
        return NULL;
    const char *name =
        json_text(document, "results_dir") ? json_text(document, "results_dir") : "results";
    return g_path_is_absolute(name) || g_str_equal(folder, ".")
               ? g_strdup(name)
               : g_build_filename(folder, name, NULL);
}

/* Another tool's result file, taken as a baseline. */
#include "compare/baseline_file.h"

#include "base/text.h"
#include "formats/formats.h"
#include "manage/import_context.h"

static bool is_own(const char *path) {
    g_autoptr(cJSON) json = json_read_file(path, path, NULL);
    return cJSON_IsNumber(json_get(json, "schema_version")) && !json_get(json, "sha256");
}

static Run *entry_of(Run *run) {
    text_replace(&run->context.device, imported_device_id(run->context.device));
    if (!run->context.environment)
        run->context.environment = g_strdup(DEFAULT_ENVIRONMENT);
    if (!run->commit)
        run->commit = g_strdup("no commit");
    Run *entry = baseline_entry_for(run);
    EACH(const Result, result, run->results)
        if (result->metric.role == ROLE_PRIMARY)
            baseline_add(entry, result, &(RunVariance){0});
    return entry;
}

static int oldest_first(gconstpointer a, gconstpointer b) {
    gint64 first = (*(const Run *const *)a)->started, second = (*(const Run *const *)b)->started;
    return order_numbers((double)first, (double)second);
}

GPtrArray *baseline_read_any(const char *path, GError **error) {
    if (is_own(path))
        return baseline_read(path, error);
    g_autoptr(ImportCache) cache = import_cache_new();

    g_autoptr(ImportBuilder) builder = formats_read(path, NULL, cache, error);
    if (!builder)
        return NULL;
    GPtrArray *entries = run_array_new();
    g_ptr_array_sort(builder->runs, oldest_first); /* those of one time keep the file's order */
    for (guint i = builder->runs->len; i-- > 0;) {
        g_autoptr(Run) entry = entry_of(builder->runs->pdata[i]);
        bool is_newest = entry->results->len > 0;
        EACH(const Run, other, entries)
            is_newest &= context_order(&other->context, &entry->context) != 0;
        if (is_newest)
            g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return entries;
}

#include "compare/baseline_import.h"

#include "base/text.h"
#include "compare/baseline_file.h"
#include "formats/formats.h"
#include "formats/import_builder.h"
#include "manage/import_context.h"
#include "model/record.h"
#include "stats/run_variance.h"

/* Fills in what the file left out of the run, and returns an entry with its primary results. */
static Run *entry_of(Run *run) {
    text_replace(&run->context.device, imported_device_id(run->context.device));
    if (!run->context.environment)
        run->context.environment = g_strdup(DEFAULT_ENVIRONMENT);
    if (!run->commit)
        run->commit = g_strdup("no commit");

    const RunVariance unknown = {0};
    Run *entry = baseline_entry_for(run);
    EACH(const Result, result, run->results)
        if (result->metric.role == ROLE_PRIMARY)
            baseline_add(entry, result, &unknown);
    return entry;
}

static int oldest_run_first(gconstpointer a, gconstpointer b) {
    const Run *first = *(const Run *const *)a, *second = *(const Run *const *)b;
    return order_numbers((double)first->started, (double)second->started);
}

static bool has_entry_for(const GPtrArray *entries, const Context *context) {
    EACH(const Run, entry, entries)
        if (context_order(&entry->context, context) == 0)
            return true;
    return false;
}

GPtrArray *baseline_import(const char *path, GError **error) {
    g_autoptr(ImportCache) cache = import_cache_new();
    g_autoptr(ImportBuilder) contents = formats_read(path, NULL, cache, error);
    if (!contents)
        return NULL;
    /* A cell that the baseline lost would count as added, and pass the gate. */
    if (contents->first_omission) {
        error_set(error, "%s; a baseline must be whole", contents->first_omission);
        return NULL;
    }

    /* The sort is stable, so among runs with the same time, the last in the file is the newest. */
    g_ptr_array_sort(contents->runs, oldest_run_first);
    GPtrArray *entries = run_array_new();
    for (guint i = contents->runs->len; i-- > 0;) {
        g_autoptr(Run) entry = entry_of(contents->runs->pdata[i]);
        if (entry->results->len > 0 && !has_entry_for(entries, &entry->context))
            g_ptr_array_add(entries, g_steal_pointer(&entry));
    }
    return entries;
}

#include "project/recorded_gpus.h"

#include "base/text.h"
#include "device/device.h"
#include "model/run_facts.h"

bool filter_add_recorded_gpus(Filter *filter, Store *store, GError **error) {
    if (text_index((const char *const *)filter->devices, ANY_GPU) < 0)
        return true;
    g_autoptr(GPtrArray) runs = store_runs_without_provenance(store, error);
    if (!runs)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    g_strv_builder_addv(patterns, (const char **)filter->devices);
    EACH(const Run, listed, runs) {
        char *id = listed->context.device;
        if (listed->source == SOURCE_IMPORTED || !g_hash_table_add(seen, id) ||
            device_id_matches(id, ANY_GPU))
            continue;
        g_autoptr(Run) run = store_find_run(store, listed->id, error);
        if (!run)
            return false;
        if (device_description_matches(id, run_device_description(run), ANY_GPU))
            g_strv_builder_add(patterns, id);
    }
    g_strfreev(filter->devices);
    filter->devices = g_strv_builder_end(patterns);
    return true;
}

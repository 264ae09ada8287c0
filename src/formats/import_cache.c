#include "formats/import_cache.h"

ImportCache *import_cache_new(void) {
    ImportCache *cache = g_new(ImportCache, 1);
    g_mutex_init(&cache->lock);
    cache->tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return cache;
}

void import_cache_free(ImportCache *cache) {
    g_hash_table_unref(cache->tables);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

GHashTable *import_cache_table(ImportCache *cache, const char *name, GDestroyNotify free_value) {
    GHashTable *table = g_hash_table_lookup(cache->tables, name);
    if (!table) {
        table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
        g_hash_table_insert(cache->tables, g_strdup(name), table);
    }
    return table;
}

/* What the files of one import share, so that work which many of them need is done once. */
#pragma once

#include <glib.h>

/* Files are read on several threads. An importer holds `lock` while it uses any of the tables. */
typedef struct {
    GMutex lock;
    GHashTable *tables; /* private */
} ImportCache;

/* Returns an empty cache. */
ImportCache *import_cache_new(void);

/* Frees the cache and all that its tables hold. */
void import_cache_free(ImportCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportCache, import_cache_free)

/* Lends the table of this name, creating it on first use. The table owns its keys, which are
 * strings, and its values, which it frees with `free_value`. */
GHashTable *import_cache_table(ImportCache *cache, const char *name, GDestroyNotify free_value);

/* A cache of numbered folders, each of which holds what a key describes. Their paths are of one
 * length and come round again, which keeps paths out of timings and lets compiler caches hit. */
#pragma once

#include "base/common.h"

typedef struct {
    char *path; /* absolute; empty or absent, unless the cache had the key */
    char *key;
    int lock;
} CacheDir;

/* A slot that no other process has: the key's, else the least recently used of the first `kept`. */
CacheDir *cache_dir_claim(const char *cache, const char *key, guint kept, GError **error);

/* Says that the folder is complete, so that the next claim of its key may use it. */
void cache_dir_keep(const CacheDir *cache_dir);

void cache_dir_free(CacheDir *cache_dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheDir, cache_dir_free)

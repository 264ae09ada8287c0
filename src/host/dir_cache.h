/* A least-recently-used cache of folders, such as build trees, which several processes may share. A
 * key says what a folder holds.
 *
 * The folders are numbered and reused. Their paths are all of one length, so they cannot affect
 * timings, and they recur, so compiler caches get hits. */
#pragma once

#include "base/common.h"

/* One folder of the cache, which this process has locked. */
typedef struct {
    char *path; /* absolute; the folder is empty or absent, unless the cache had the key */
    char *key;
    bool was_found; /* the cache had the key */
    int lock;       /* the descriptor of its key file */
} CacheDir;

/* Locks a folder below `cache` that no other process is using, and returns it. It is the one that
 * holds `key`, if that is free. Otherwise it is the least recently used of the first `kept`, or a
 * further one if those are all in use, and its content is removed.
 *
 * The folder counts as incomplete until cache_dir_keep() is called. */
CacheDir *cache_dir_claim(const char *cache, const char *key, guint kept, GError **error);

/* Marks the folder as complete, so that the next claim of its key gets its content. */
void cache_dir_keep(const CacheDir *cache_dir);

/* Marks it as incomplete again, before a change that must not be seen half done. */
void cache_dir_withdraw(const CacheDir *cache_dir);

/* Unlocks the folder and frees the struct. The files stay. */
void cache_dir_free(CacheDir *cache_dir);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheDir, cache_dir_free)

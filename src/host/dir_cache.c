/* Beside each folder N is a file N.key. The file is locked while the folder is in use, and holds
 * the key while the folder is complete. Its modification time is the folder's last use. */
#include "host/dir_cache.h"

#include "base/error.h"
#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void cache_dir_free(CacheDir *cache_dir) {
    if (cache_dir->lock >= 0)
        close(cache_dir->lock);
    g_free(cache_dir->path);
    g_free(cache_dir->key);
    g_free(cache_dir);
}

/* Returns NULL without setting the error where another process has the folder. */
static CacheDir *try_lock(const char *cache, guint number, GError **error) {
    g_autoptr(CacheDir) cache_dir = g_new0(CacheDir, 1);
    cache_dir->path = g_strdup_printf("%s/%02u", cache, number);
    g_autofree char *file = g_strconcat(cache_dir->path, ".key", NULL);
    cache_dir->lock = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (cache_dir->lock < 0 || flock(cache_dir->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            error_set_errno(error, "lock", file);
        return NULL;
    }
    cache_dir->key = files_read_trimmed(file);
    return g_steal_pointer(&cache_dir);
}

/* An incomplete folder counts as never used, and so is the first to be reused. */
static double last_use(const CacheDir *cache_dir) {
    struct stat file;
    if (fstat(cache_dir->lock, &file) != 0 || file.st_size == 0)
        return 0;
    return (double)file.st_mtim.tv_sec + (double)file.st_mtim.tv_nsec / 1e9;
}

CacheDir *cache_dir_claim(const char *cache, const char *key, guint kept, GError **error) {
    if (!files_make_folder(cache, error))
        return NULL;
    g_autoptr(CacheDir) best = NULL;
    bool is_found = false;
    for (guint number = 0; !is_found && (number < kept || !best); number++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(CacheDir) cache_dir = try_lock(cache, number, &cause);
        if (cause) {
            error_propagate(error, &cause);
            return NULL;
        }
        is_found = cache_dir && g_strcmp0(cache_dir->key, key) == 0;
        if (cache_dir && (is_found || !best || last_use(cache_dir) < last_use(best))) {
            g_clear_pointer(&best, cache_dir_free);
            best = g_steal_pointer(&cache_dir);
        }
    }
    if (ftruncate(best->lock, 0) != 0) {
        error_set_errno(error, "write beside", best->path);
        return NULL;
    }
    if (!is_found && !files_remove_tree(best->path)) {
        error_set_errno(error, "empty the cached build", best->path);
        return NULL;
    }
    g_free(best->key);
    best->key = g_strdup(key);
    best->was_found = is_found;
    return g_steal_pointer(&best);
}

void cache_dir_keep(const CacheDir *cache_dir) {
    if (pwrite(cache_dir->lock, cache_dir->key, strlen(cache_dir->key), 0) < 0)
        return; /* it is built again next time */
}

void cache_dir_withdraw(const CacheDir *cache_dir) {
    if (ftruncate(cache_dir->lock, 0) != 0)
        return; /* the claim has just done the same, so this is not expected */
}

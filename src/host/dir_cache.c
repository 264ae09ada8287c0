/* Beside folder N is the file N.key. It is locked while the slot is in use, holds the key while the
 * folder is complete, and was last written when the slot was last used. */
#include "host/dir_cache.h"

#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void slot_free(Slot *slot) {
    if (slot->lock >= 0)
        close(slot->lock);
    g_free(slot->path);
    g_free(slot->key);
    g_free(slot);
}

/* NULL without an error when another has it. */
static Slot *try_slot(const char *cache, guint number, GError **error) {
    g_autoptr(Slot) slot = g_new0(Slot, 1);
    slot->path = g_strdup_printf("%s/%02u", cache, number);
    g_autofree char *file = g_strconcat(slot->path, ".key", NULL);
    slot->lock = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (slot->lock < 0 || flock(slot->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            error_set_errno(error, "lock", file);
        return NULL;
    }
    slot->key = files_read_trimmed(file);
    return g_steal_pointer(&slot);
}

static double last_use(const Slot *slot) {
    struct stat file;
    if (fstat(slot->lock, &file) != 0 || file.st_size == 0)
        return 0;
    return (double)file.st_mtim.tv_sec + (double)file.st_mtim.tv_nsec / 1e9;
}

Slot *slot_claim(const char *cache, const char *key, guint kept, GError **error) {
    if (!files_make_folder(cache, error))
        return NULL;
    g_autoptr(Slot) best = NULL;
    bool is_found = false;
    for (guint number = 0; !is_found && (number < kept || !best); number++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Slot) slot = try_slot(cache, number, &cause);
        if (cause) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        is_found = slot && g_strcmp0(slot->key, key) == 0;
        if (slot && (is_found || !best || last_use(slot) < last_use(best))) {
            g_clear_pointer(&best, slot_free);
            best = g_steal_pointer(&slot);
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
    return g_steal_pointer(&best);
}

void slot_keep(const Slot *slot) {
    if (pwrite(slot->lock, slot->key, strlen(slot->key), 0) < 0)
        return; /* it is built again next time */
}

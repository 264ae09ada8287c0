#include "suite/device_wait.h"

#include "base/text.h"
#include "host/interrupt.h"

enum { RETRY_MICROSECONDS = 100000 };

static bool wait_for_lock(const Device *device, const char *holder, const Observer *observer,
                          DeviceLock **lock, GError **error) {
    g_autoptr(GError) cause = NULL;
    *lock = device_lock_open(device, &cause);
    if (!*lock) {
        observer->warn("measuring without a lock on the device (%s); " LOCK_FOLDER_VARIABLE
                       " names another folder",
                       cause->message);
        return true;
    }

    g_autofree char *announced = NULL;
    while (true) {
        char *other = device_lock_try(*lock, holder);
        if (!other)
            return true;
        if (g_strcmp0(other, announced) != 0)
            observer->say("Waiting for %s, which is in use by %s", device->id, other);
        text_replace(&announced, other);
        g_usleep(RETRY_MICROSECONDS);
        if (interrupt_requested())
            return error_set(error, "interrupted");
    }
}

GPtrArray *device_wait_for_locks(const GPtrArray *devices, const char *holder,
                                 const Observer *observer, GError **error) {
    g_autoptr(GPtrArray) locks = g_ptr_array_new_with_free_func((GDestroyNotify)device_lock_free);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH(const Device, device, devices) {
        if (device->is_unpinned || !g_hash_table_add(names, device_lock_name(device)))
            continue;
        g_autoptr(DeviceLock) lock = NULL;
        if (!wait_for_lock(device, holder, observer, &lock, error))
            return NULL;
        if (lock)
            g_ptr_array_add(locks, g_steal_pointer(&lock));
    }
    return g_steal_pointer(&locks);
}

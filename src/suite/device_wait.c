#include "suite/device_wait.h"

#include "base/text.h"
#include "host/interrupt.h"

enum { RETRY_MICROSECONDS = 100000 };

bool device_wait_for_lock(const Device *device, const char *holder, const Observer *observer,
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

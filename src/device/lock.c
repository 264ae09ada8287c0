/* A lock file has a range of bytes for each CPU, or a single one for a whole card. The holder locks
 * its ranges with fcntl(), and writes its description into them. */
#include "device/lock.h"

#include "base/error.h"
#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RANGE_BYTES = 256 };

struct DeviceLock {
    int file;
    cpu_set_t ranges; /* the indices of the ranges to lock */
};

/* A card has the same UUID through CUDA or Level Zero as through OpenCL, and so the same lock. */
char *device_lock_name(const Device *device) {
    if (device_is_on_host(device))
        return g_strdup("cpu");
    if (device->uuid)
        return g_strdup(device->uuid);
    if (device->pci)
        return g_strdup(device->pci);
    return g_strdup_printf("%s-%u", device->backend, device->index);
}

/* In /tmp, the kernel refuses O_CREAT on another user's file even where it may be written. */
static int open_shared(const char *path) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (file >= 0)
        fchmod(file, 0666);
    else if (errno == EEXIST)
        file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    return file;
}

DeviceLock *device_lock_open(const Device *device, GError **error) {
    bool is_host = device_is_on_host(device);
    const char *folder = g_getenv(LOCK_FOLDER_VARIABLE);
    g_autofree char *unit = device_lock_name(device);
    g_autofree char *path = g_strdup_printf("%s/" LOCK_FILE_PREFIX "%s" LOCK_FILE_SUFFIX,
                                            folder && *folder ? folder : "/tmp", unit);
    int file = open_shared(path);
    if (file < 0) {
        error_set_errno(error, "open", path);
        return NULL;
    }
    DeviceLock *lock = g_new0(DeviceLock, 1);
    lock->file = file;
    if (!is_host || sched_getaffinity(0, sizeof lock->ranges, &lock->ranges) != 0)
        CPU_SET(0, &lock->ranges);
    return lock;
}

void device_lock_free(DeviceLock *lock) {
    close(lock->file);
    g_free(lock);
}

/* Ranges are taken in ascending order and then kept, so two waiting processes cannot deadlock. */
char *device_lock_try(DeviceLock *lock, const char *holder) {
    for (off_t range_index = 0; range_index < CPU_SETSIZE; range_index++) {
        if (!CPU_ISSET(range_index, &lock->ranges))
            continue;
        char text[RANGE_BYTES] = "";
        struct flock range = {.l_type = F_WRLCK,
                              .l_whence = SEEK_SET,
                              .l_start = range_index * RANGE_BYTES,
                              .l_len = RANGE_BYTES};
        if (fcntl(lock->file, F_OFD_SETLK, &range) != 0 && (errno == EAGAIN || errno == EACCES)) {
            bool has_description =
                pread(lock->file, text, RANGE_BYTES - 1, range.l_start) > 0 && *text;
            return g_utf8_make_valid(has_description ? text : "another bstore", -1);
        }
        g_strlcpy(text, holder, sizeof text);
        if (pwrite(lock->file, text, RANGE_BYTES, range.l_start) < 0)
            continue; /* the lock holds without its description */
    }
    return NULL;
}

/* Keeps two bstore processes, whoever runs them, from measuring on one device at once. */
#pragma once

#include "device/device.h"

/* The folder of the lock files, where /tmp will not do. */
#define LOCK_FOLDER_VARIABLE "BSTORE_LOCK_DIR"

typedef struct DeviceLock DeviceLock;

/* For the host's processors, it covers those that this process may run on. */
DeviceLock *device_lock_open(const Device *device, GError **error);

/* Releases it, as the end of the process does. */
void device_lock_free(DeviceLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceLock, device_lock_free)

/* NULL once it is ours. Otherwise it tells who has it, in the words that they gave as `holder`. */
char *device_lock_try(DeviceLock *lock, const char *holder);

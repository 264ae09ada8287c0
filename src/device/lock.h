/* Keeps two bstore processes, whoever runs them, from measuring on one device at once. */
#pragma once

#include "device/device.h"

/* The variable that names the folder of the lock files, in place of /tmp. */
#define LOCK_FOLDER_VARIABLE "BSTORE_LOCK_DIR"

/* The lock of one device, which this process may or may not hold yet. */
typedef struct DeviceLock DeviceLock;

/* Returns a text that devices have in common if they share a lock. */
char *device_lock_name(const Device *device);

/* Opens the device's lock without taking it. For the host's processor, the lock covers only the
 * CPUs that this process may run on, so processes on different CPUs do not wait for each other. */
DeviceLock *device_lock_open(const Device *device, GError **error);

/* Releases the lock and frees it. The end of the process releases it too. */
void device_lock_free(DeviceLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceLock, device_lock_free)

/* Tries to take the lock, without waiting. `holder` describes this process to others that try.
 * Returns NULL once the lock is held. Otherwise returns the description of the process that has it,
 * which the caller frees. */
char *device_lock_try(DeviceLock *lock, const char *holder);

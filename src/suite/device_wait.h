/* Waits until no other bstore measures on a device. */
#pragma once

#include "device/lock.h"
#include "project/observer.h"

/* Sets `*lock` to the device's lock once that is ours, and tells the observer whom it waits for.
 * `holder` describes us to a later bstore. Where no lock file can be had, it warns and leaves
 * `*lock` NULL. It fails only when it is interrupted, and the caller frees the lock even then. */
bool device_wait_for_lock(const Device *device, const char *holder, const Observer *observer,
                          DeviceLock **lock, GError **error);

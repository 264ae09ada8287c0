/* Waits until no other bstore measures on a device. */
#pragma once

#include "device/lock.h"
#include "project/observer.h"

/* Locks each of these devices but an unpinned one, in their order, and tells the observer whom it
 * waits for. `holder` describes us to a later bstore. Where no lock file can be had, it warns and
 * goes on. Returns an array that owns the locks, and fails only when it is interrupted. */
GPtrArray *device_wait_for_locks(const GPtrArray *devices, const char *holder,
                                 const Observer *observer, GError **error);

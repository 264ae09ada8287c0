/* Finds the devices that a process with a given environment may use, and why a back end has
 * none. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

/* Why a back end has no device, or why one of its devices was left out. */
typedef struct {
    const char *backend;
    char *reason;
    bool is_broken; /* its driver hung or crashed, or the job must not use it */
} MissingBackend;

/* The result of asking some back ends. It owns the elements of both arrays. */
typedef struct {
    GPtrArray *devices;          /* Device, back end by back end */
    GPtrArray *missing_backends; /* MissingBackend */
} Inventory;

/* Asks the named back ends for their devices, all at once, and gives each device its id. `backends`
 * ends with NULL; name only those that are needed, since starting a driver takes time. With
 * `pooled`, ids have no numbers.
 *
 * A back end that does not work is listed as missing. The only error is a malformed
 * ONEAPI_DEVICE_SELECTOR. */
Inventory *inventory_discover(const char *const *backends, const ExecEnv *env, bool pooled,
                              GError **error);

/* Frees the inventory and its devices. */
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Returns the devices that match any of the patterns, or all devices if `patterns` is NULL. Of
 * several with one id, it takes the first. The new array borrows them. It is an error for a pattern
 * to match no device. */
GPtrArray *inventory_choose(const Inventory *inventory, char *const *patterns, GError **error);

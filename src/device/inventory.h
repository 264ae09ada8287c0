/* The devices that a process at some place may use, and why a back end has none. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

typedef struct {
    const char *backend;
    char *reason;
    bool is_broken; /* its driver hung or crashed */
} MissingBackend;

typedef struct {
    GPtrArray *devices;          /* Device, back end by back end */
    GPtrArray *missing_backends; /* MissingBackend */
} Inventory;

/* Asks only these back ends, since starting a driver takes time. With `pooled`, ids are not
 * numbered. */
Inventory *inventory_take(const char *const *backends, const ExecEnv *env, bool pooled,
                          GError **error);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Lends the devices that any pattern names, or without patterns all; of those that share an id,
 * the first. A pattern that names none is an error. */
GPtrArray *inventory_choose(const Inventory *inventory, char *const *patterns, GError **error);

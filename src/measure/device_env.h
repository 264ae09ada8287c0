/* Where a suite is measured: on one device, which is ours alone meanwhile. */
#pragma once

#include "device/lock.h"
#include "suite/run_spec.h"

typedef struct {
    ExecEnv env; /* pinned to the device */
    const Device *device;
    const char *environment;
    const char *scratch; /* a private folder */
    char *artifacts;     /* holds a folder for each cell that leaves something */
} DeviceEnv;

/* Waits while another bstore measures on the device. `holder` is what a later one is told of us.
 * `*lock` stays NULL where no lock can be had. */
bool device_env_lock(const Device *device, const char *holder, const Observer *observer,
                     DeviceLock **lock, GError **error);

/* Takes `artifacts`. */
DeviceEnv device_env_new(const RunSpec *spec, const char *scratch, char *artifacts);
void device_env_clear(DeviceEnv *device_env);

/* The place of one cell's processes. Each cell has its own artifact folder, so that no check
 * passes on what another cell left. */
ExecEnv cell_env_create(const DeviceEnv *device_env, const Cell *cell);

/* Removes that folder when it is empty. */
void cell_env_remove(const ExecEnv *env);

/* Finds the value of a mask that leaves a process with one particular device.
 *
 * It cannot be told from the device's place in the list. Intel's driver lists its cards family by
 * family, while its mask counts them in another order, and HIP's counts only those that another
 * mask lets through. So the driver is started under each value, and says which device it sees. */
#pragma once

#include "device/device.h"
#include "host/exec_env.h"

/* Sets the `own_mask` of each of `devices`, which are those of one back end that `env` lets
 * through. It stays NULL for a device that no value of the variable `mask` selects alone.
 * `host_count` is how many devices the back end lists when no mask is set. */
void own_masks_find(const GPtrArray *devices, const char *mask, guint host_count,
                    const ExecEnv *env);

/* Reads clock rates, limits and throttling of a CUDA device from NVIDIA's management library, NVML.
 * It changes no setting. NVML is optional: whatever cannot be read stays unknown, and no function
 * here fails a cell. */
#pragma once

#include "lib/cell.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

/* Returns NVML's handle of the card with the UUID in `info`, or NULL. The UUID is used because NVML
 * and CUDA may number the cards differently. The handle needs no freeing. */
void *bstore_nvml_find(const DeviceInfo *info);

/* Adds the maximum clock rates, power limit, utilisation and ECC mode to `info`. Writes the
 * driver's release into `release`, a buffer of `size` bytes that must start as an empty string. */
void bstore_nvml_describe(DeviceInfo *info, char *release, unsigned size);

/* Updates the clock rates, and adds any reasons for throttling, of a card from bstore_nvml_find().
 */
void bstore_nvml_read_clocks(void *handle, DeviceClocks *clocks);

#pragma GCC visibility pop

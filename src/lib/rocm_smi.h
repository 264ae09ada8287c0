/* Reads clock rates, limits and throttling of a HIP device from AMD's management library, ROCm SMI.
 * It changes no setting. The library is optional: whatever cannot be read stays unknown, and no
 * function here fails a cell. */
#pragma once

#include "lib/cell.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

/* Returns the library's index of the card at the PCI address in `info`, or -1. The address is used
 * because the library heeds no mask, and so numbers the cards otherwise than HIP does. */
int bstore_rocm_smi_find(const DeviceInfo *info);

/* Adds the power limit and the utilisation to `info`. Writes the driver's release into `release`, a
 * buffer of `size` bytes that must start as an empty string. */
void bstore_rocm_smi_describe(DeviceInfo *info, char *release, unsigned size);

/* Updates the clock rates, and adds any reasons for throttling, of the card with this index. */
void bstore_rocm_smi_read_clocks(int index, DeviceClocks *clocks);

#pragma GCC visibility pop

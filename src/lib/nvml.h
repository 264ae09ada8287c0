/* Private to libbstore: what NVIDIA's management library tells of a CUDA device. It is only read,
 * and whatever it cannot tell, or all when it is missing, stays unknown. */
#pragma once

#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

/* The handle of the device with the facts' UUID, or NULL. Its index there need not be CUDA's. */
void *bstore_nvml_find(const DeviceInfo *info);

/* Adds to the facts, and gives the driver's release. */
void bstore_nvml_describe(DeviceInfo *info, char *release, unsigned size);

void bstore_nvml_read_clocks(void *handle, DeviceClocks *clocks);

#pragma GCC visibility pop

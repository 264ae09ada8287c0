/* Gives a device its id: its back end and model, with a number where the host has several of that
 * model. The number is the same whichever of them a process can see, so two cards never share
 * results.
 *
 * `all` is always the devices that the back end lists when no mask is set. The caller frees an
 * id. */
#pragma once

#include "device/device.h"

/* Lends the element of `all` that is the same hardware as `device`, or gives NULL. */
const Device *identity_find(const Device *device, const GPtrArray *all);

/* Returns the device's id. `pci_folder` is /sys/bus/pci/devices except in tests. It shows even the
 * cards that a container hides, which count towards the number. */
char *identity_of(const Device *device, const GPtrArray *all, const char *pci_folder);

/* Returns the device's id without a number, for projects that pool the devices of one model. */
char *identity_of_model(const Device *device);

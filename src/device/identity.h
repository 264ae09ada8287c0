/* Gives a device its id: back end and model, numbered where the host has several alike. The number
 * is the same whichever of them a process can see, so two units never share results. */
#pragma once

#include "device/device.h"

/* The same unit among `all`, its back end's devices with no selector variable set; or NULL. */
const Device *identity_find(const Device *device, const GPtrArray *all);

/* `pci_folder` is /sys/bus/pci/devices, which shows the cards that a container hides. */
char *identity_of(const Device *device, const GPtrArray *all, const char *pci_folder);

/* Without a number, for units that stand in for each other. */
char *identity_of_model(const Device *device);

/* Finds the devices on which the builds of one environment are measured, and says which benchmarks
 * each of them runs. */
#pragma once

#include "device/inventory.h"
#include "suite/build.h"

typedef struct {
    const Build *old_side; /* NULL unless two targets are paired */
    const Build *target;
    Inventory *inventory;
    GPtrArray *devices;           /* those of the inventory that the filter selects; at least one */
    const Device *default_device; /* for the benchmarks that run once */
    const Device *unpinned;       /* for those of them that are unpinned, or NULL */
    /* There are unpinned benchmarks, and they could use no device but the default one. */
    bool has_no_alternative;
} DeviceChoice;

/* It borrows the builds. It warns of benchmarks for which the host has no device. */
DeviceChoice *device_choice_new(const Build *old_side, const Build *target, const Filter *filter,
                                const Observer *observer, GError **error);
void device_choice_free(DeviceChoice *choice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceChoice, device_choice_free)

/* Whether the device is one for the benchmark, apart from the back ends that this declares. */
bool device_choice_runs(const DeviceChoice *choice, const Declaration *declaration,
                        const Device *device);

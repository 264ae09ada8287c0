/* Reads clock rates and throttling of a Level Zero device from its management interface, Sysman. It
 * changes no setting. Whatever cannot be read stays unknown, and no function here fails a cell. */
#pragma once

#include "lib/cell.h"

#include <level_zero/zes_api.h>

#pragma GCC visibility push(hidden)

/* The loader, for bstore_load_library(). */
#define LEVEL_ZERO_FILES ((const char *[]){"libze_loader.so.1", NULL})

/* Sysman has a handle for each card, of which the device may be one tile. */
typedef struct {
    zes_device_handle_t handle; /* NULL if Sysman does not know the device */
    ze_bool_t is_tile;
    uint32_t tile;
} SysmanDevice;

/* Starts Sysman. It must be called before zeInit(). */
void bstore_sysman_init(void);

/* Finds the device that has these properties. */
SysmanDevice bstore_sysman_find(ze_device_handle_t device,
                                const ze_device_properties_t *properties);

/* Updates the clock rates, and adds any reasons for throttling. */
void bstore_sysman_read_clocks(const SysmanDevice *device, DeviceClocks *clocks);

#pragma GCC visibility pop

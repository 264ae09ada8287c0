/* Where a suite is measured: on one device, which is ours alone meanwhile. */
#pragma once

#include "device/lock.h"
#include "suite/run_spec.h"

typedef struct {
    Place place; /* pinned to the device */
    const Device *device;
    const char *environment;
    const char *scratch; /* a private folder */
    char *artifacts;     /* holds a folder for each cell that leaves something */
} Station;

/* Waits while another bstore measures on the device. `holder` is what a later one is told of us.
 * `*lock` stays NULL where no lock can be had. */
bool station_lock(const Device *device, const char *holder, const Observer *observer,
                  DeviceLock **lock, GError **error);

/* Takes `artifacts`. */
Station station_new(const Stop *stop, const char *scratch, char *artifacts);
void station_clear(Station *station);

/* The place of one cell's processes. Each cell has its own artifact folder, so that no check
 * passes on what another cell left. */
Place station_enter(const Station *station, const Cell *cell);

/* Removes that folder when it is empty. */
void station_leave(const Place *place);

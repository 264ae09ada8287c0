/* Where a suite is measured: on one device, which is ours alone meanwhile. */
#pragma once

#include "device/lock.h"
#include "work/survey.h"

typedef struct {
    Place place; /* pinned to the device */
    const Device *device;
    const char *environment;
    const char *scratch;   /* a private folder */
    const char *artifacts; /* holds a folder for each cell that leaves something */
    DeviceLock *lock;
} Station;

/* Waits while another bstore measures on the device. `holder` is what a later one is told of us. */
bool station_open(Station *station, const Stop *stop, const char *holder, const Observer *observer,
                  GError **error);
void station_clear(Station *station);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Station, station_clear)

/* The place of one cell's processes. Each cell has its own artifact folder, so that no check
 * passes on what another cell left. */
Place station_enter(const Station *station, const Cell *cell);

/* Removes that folder when it is empty. */
void station_leave(const Place *place);

#include "measure/device_env.h"

#include "device/selector.h"
#include "host/interrupt.h"

#include <glib/gstdio.h>

#define ARTIFACTS_VARIABLE "BSTORE_ARTIFACTS"

enum { RETRY_MICROSECONDS = 100000, LABEL_BYTES = 80 };

static bool await_turn(DeviceLock *lock, const Device *device, const char *holder,
                       const Observer *observer, GError **error) {
    g_autofree char *told = NULL;
    for (char *other = NULL; (other = device_lock_try(lock, holder));) {
        if (g_strcmp0(other, told) != 0)
            observer->say("Waiting for %s, which is in use by %s", device->id, other);
        g_free(told);
        told = other;
        g_usleep(RETRY_MICROSECONDS);
        if (interrupt_requested())
            return error_set(error, "interrupted");
    }
    return true;
}

bool station_lock(const Device *device, const char *holder, const Observer *observer,
                  DeviceLock **lock, GError **error) {
    g_autoptr(GError) cause = NULL;
    *lock = device_lock_open(device, &cause);
    if (cause)
        observer->warn("measuring without a lock on the device (%s); " LOCK_FOLDER_VARIABLE
                       " names another folder",
                       cause->message);
    return !*lock || await_turn(*lock, device, holder, observer, error);
}

Station station_new(const Stop *stop, const char *scratch, char *artifacts) {
    Station station = {place_copy(&stop->suite->place), stop->device, stop->context.environment,
                       scratch, artifacts};
    selector_pin(stop->device, &station.place);
    /* A benchmark that runs bstore must not wait for us. */
    place_set(&station.place, LOCK_FOLDER_VARIABLE, scratch);
    return station;
}

void station_clear(Station *station) {
    place_clear(&station->place);
    g_free(station->artifacts);
}

Place station_enter(const Station *station, const Cell *cell) {
    g_autofree char *label = cell_label(cell);
    g_autofree char *identity = g_strconcat(cell->benchmark->name, cell->params, NULL);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=_", '-');
    g_autofree char *folder =
        g_strdup_printf("%s/%.*s.%.12s", station->artifacts, LABEL_BYTES, label, hash);
    g_mkdir(folder, 0777);
    Place place = place_copy(&station->place);
    place_set(&place, ARTIFACTS_VARIABLE, folder);
    return place;
}

void station_leave(const Place *place) {
    g_rmdir(g_environ_getenv(place->variables, ARTIFACTS_VARIABLE));
}

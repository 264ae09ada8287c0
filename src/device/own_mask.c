#include "device/own_mask.h"

#include "device/identity.h"
#include "device/probe.h"

/* A mask may also count cards that the driver does not list, such as one that it is too new for. */
enum { MAX_UNLISTED_CARDS = 4 };

static bool are_all_found(const GPtrArray *devices) {
    EACH(const Device, device, devices)
        if (!device->own_mask)
            return false;
    return true;
}

/* Starts the driver under all the values at once. */
static void try_values(const GPtrArray *devices, const char *mask, char *const *values,
                       const ExecEnv *env) {
    const char *backend = ((const Device *)devices->pdata[0])->backend;
    g_autoptr(GPtrArray) probes = g_ptr_array_new();
    for (char *const *value = values; *value; value++) {
        g_auto(ExecEnv) masked = exec_env_copy(env);
        exec_env_set(&masked, mask, *value);
        g_ptr_array_add(probes, probe_start(backend, &masked));
    }
    for (guint i = 0; i < probes->len; i++) {
        g_auto(ProbeResult) seen = probe_finish(probes->pdata[i]);
        Device *device = seen.devices->len == 1
                             ? (Device *)identity_find(seen.devices->pdata[0], devices)
                             : NULL;
        if (device && !device->own_mask)
            device->own_mask = g_strdup(values[i]);
    }
}

static void try_numbers(const GPtrArray *devices, const char *mask, guint first, guint count,
                        const ExecEnv *env) {
    g_auto(GStrv) numbers = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        numbers[i] = g_strdup_printf("%u", first + i);
    try_values(devices, mask, numbers, env);
}

/* The user's own terms come first. They are few, and only they can name a tile, as "0.1" does. */
void own_masks_find(const GPtrArray *devices, const char *mask, guint host_count,
                    const ExecEnv *env) {
    const char *given = g_environ_getenv(env->variables, mask);
    g_auto(GStrv) terms = g_strsplit(given ? given : "", ",", -1);
    if (!are_all_found(devices))
        try_values(devices, mask, terms, env);
    if (!are_all_found(devices))
        try_numbers(devices, mask, 0, host_count, env);
    if (!are_all_found(devices))
        try_numbers(devices, mask, host_count, MAX_UNLISTED_CARDS, env);
    /* Several tiles that a mask names may be listed as one device. */
    if (!are_all_found(devices) && given && devices->len == 1)
        ((Device *)devices->pdata[0])->own_mask = g_strdup(given);
}

#include "device/inventory.h"

#include "base/error.h"
#include "base/timings.h"
#include "device/allocation.h"
#include "device/backend.h"
#include "device/identity.h"
#include "device/own_mask.h"
#include "device/pin.h"
#include "device/probe.h"
#include "device/selector.h"

#define PCI_FOLDER "/sys/bus/pci/devices"

static void missing_backend_free(MissingBackend *missing) {
    g_free(missing->reason);
    g_free(missing);
}

void inventory_free(Inventory *inventory) {
    g_ptr_array_unref(inventory->devices);
    g_ptr_array_unref(inventory->missing_backends);
    g_free(inventory);
}

/* Removes all masks from the environment. Returns those that were set, as "NAME=value" with a space
 * between them. */
static char *unset_masks(ExecEnv *env) {
    GString *masks = g_string_new(NULL);
    for (const char *const *name = backend_mask_variables(); *name; name++) {
        const char *value = g_environ_getenv(env->variables, *name);
        if (value)
            g_string_append_printf(masks, "%s%s=%s", masks->len > 0 ? " " : "", *name, value);
        env->variables = g_environ_unsetenv(env->variables, *name);
    }
    return g_string_free(masks, FALSE);
}

/* One back end is asked twice: for the devices that the user's masks let through, and for all
 * devices, from which the ids follow. */
typedef struct {
    const char *backend;
    Probe *visible;
    Probe *unmasked; /* NULL when no mask is set */
} BackendProbes;

/* Takes `reason`. */
static void add_missing_backend(Inventory *inventory, const char *backend, char *reason,
                                bool is_broken) {
    MissingBackend *missing = g_new(MissingBackend, 1);
    *missing = (MissingBackend){.backend = backend, .reason = reason, .is_broken = is_broken};
    g_ptr_array_add(inventory->missing_backends, missing);
}

/* A device that cannot be pinned is left out, since its results might be another's. */
static void keep_those_with_masks(Inventory *inventory, GPtrArray *devices, const char *mask) {
    for (guint i = devices->len; i-- > 0;) {
        const Device *device = devices->pdata[i];
        if (device->own_mask)
            continue;
        add_missing_backend(
            inventory, device->backend,
            g_strdup_printf("no value of %s that bstore tried selects %s alone; set "
                            "it to one that does",
                            mask, device->id),
            true);
        g_ptr_array_remove_index(devices, i);
    }
}

static void add_probed_devices(Inventory *inventory, const BackendProbes *probes,
                               const ExecEnv *env, const char *masks, bool pooled) {
    g_auto(ProbeResult) visible = probe_finish(probes->visible);
    g_auto(ProbeResult) unmasked =
        probes->unmasked ? probe_finish(probes->unmasked) : (ProbeResult){0};
    const GPtrArray *all = unmasked.devices ? unmasked.devices : visible.devices;
    /* Without the whole list, a device might get another id than it usually has. */
    const ProbeResult *decisive = unmasked.is_broken ? &unmasked : &visible;
    if (decisive->reason) {
        bool is_hidden = all->len > 0 && !decisive->is_broken;
        char *reason =
            is_hidden ? g_strconcat("hidden by ", masks, NULL) : g_strdup(decisive->reason);
        add_missing_backend(inventory, probes->backend, reason, decisive->is_broken);
        return;
    }
    EACH(Device, device, visible.devices)
        device->id = pooled ? identity_of_model(device) : identity_of(device, all, PCI_FOLDER);
    const char *mask = backend_find(probes->backend)->probed_mask;
    if (mask) {
        own_masks_find(visible.devices, mask, all->len, env);
        keep_those_with_masks(inventory, visible.devices, mask);
    }
    g_ptr_array_extend_and_steal(inventory->devices, g_steal_pointer(&visible.devices));
}

/* Removes the devices that ONEAPI_DEVICE_SELECTOR excludes. No driver does that by itself. */
static bool apply_selector(Inventory *inventory, const char *selector, GError **error) {
    for (guint i = 0; i < inventory->devices->len;) {
        const Device *device = inventory->devices->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (g_str_equal(device->backend, BACKEND_CPU) ||
            selector_admits(selector, device, &cause)) {
            i++;
            continue;
        }
        if (cause)
            return error_set(error, "%s", cause->message);
        add_missing_backend(
            inventory, device->backend,
            g_strdup_printf("%s is hidden by " ONEAPI_SELECTOR "=%s", device->id, selector), false);
        g_ptr_array_remove_index(inventory->devices, i);
    }
    return true;
}

static void leave_out_gpus(Inventory *inventory) {
    for (guint i = inventory->devices->len; i-- > 0;) {
        const Device *device = inventory->devices->pdata[i];
        if (device_is_on_host(device))
            continue;
        add_missing_backend(inventory, device->backend,
                            g_strdup_printf("this Slurm job was given no GPU, so other jobs may be "
                                            "using %s; submit it with --gpus or --exclusive",
                                            device->id),
                            true);
        g_ptr_array_remove_index(inventory->devices, i);
    }
}

Inventory *inventory_discover(const char *const *backends, const ExecEnv *env, bool pooled,
                              GError **error) {
    TIME_PHASE(PHASE_DEVICES);
    g_auto(ExecEnv) unmasked = exec_env_copy(env);
    g_autofree char *masks = unset_masks(&unmasked);
    g_autoptr(GPtrArray) started = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *name = backend_names(); *name; name++) {
        if (!g_strv_contains(backends, *name))
            continue;
        BackendProbes *probes = g_new(BackendProbes, 1);
        *probes = (BackendProbes){.backend = *name,
                                  .visible = probe_start(*name, env),
                                  .unmasked = *masks ? probe_start(*name, &unmasked) : NULL};
        g_ptr_array_add(started, probes);
    }

    g_autoptr(Inventory) inventory = g_new(Inventory, 1);
    *inventory = (Inventory){
        .devices = device_array_new(),
        .missing_backends = g_ptr_array_new_with_free_func((GDestroyNotify)missing_backend_free)};
    EACH(const BackendProbes, probes, started)
        add_probed_devices(inventory, probes, env, masks, pooled);
    if (allocation_lacks_gpus(env))
        leave_out_gpus(inventory);
    const char *selector = g_environ_getenv(env->variables, ONEAPI_SELECTOR);
    if (selector && !apply_selector(inventory, selector, error))
        return NULL;
    return g_steal_pointer(&inventory);
}

static bool is_named(const Device *device, char *const *patterns) {
    for (char *const *pattern = patterns; pattern && *pattern; pattern++)
        if (device_matches(device, *pattern))
            return true;
    return !patterns;
}

/* Checks that the pattern matches a device. The error lists what the host has instead. */
static bool check_pattern(const Inventory *inventory, const char *pattern, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    EACH(const Device, device, inventory->devices) {
        if (device_matches(device, pattern))
            return true;
        g_string_append_printf(known, "\n%s:%u is %s", device->backend, device->index, device->id);
    }
    EACH(const MissingBackend, missing, inventory->missing_backends)
        if (device_pattern_admits(pattern, missing->backend))
            g_string_append_printf(known, "\n%s: %s", missing->backend, missing->reason);
    return error_set(error, "this host has no device '%s'; `bstore devices` lists those it has%s",
                     pattern, known->str);
}

GPtrArray *inventory_choose(const Inventory *inventory, char *const *patterns, GError **error) {
    for (char *const *pattern = patterns; pattern && *pattern; pattern++)
        if (!check_pattern(inventory, *pattern, error))
            return NULL;
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(Device, device, inventory->devices)
        if (is_named(device, patterns) && g_hash_table_add(ids, device->id))
            g_ptr_array_add(chosen, device);
    return chosen;
}

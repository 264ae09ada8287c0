#include "device/unpinned.h"

#include "device/selector.h"
#include "model/record.h"

#include <unistd.h>

/* The driver of AMD's GPUs, which no back end lists where a Python package brings its own HIP. */
#define AMD_DRIVER "/dev/kfd"

bool unpinned_has_choice(const Inventory *inventory, const ExecEnv *env) {
    const char *selected = selector_backend(env, inventory->devices);
    guint gpus = 0, selected_devices = 0;
    EACH(const Device, device, inventory->devices) {
        gpus += !device_is_on_host(device);
        selected_devices += g_str_equal(device->backend, selected);
    }
    bool has_amd_driver = access(AMD_DRIVER, R_OK | W_OK) == 0;
    if (g_str_equal(selected, BACKEND_CPU))
        return gpus > 0 || has_amd_driver;
    return selected_devices == 0 ? has_amd_driver : selected_devices > 1;
}

/* Its memory is the host's, which is the only limit that holds whatever the benchmark picks. */
Device *unpinned_add(Inventory *inventory) {
    g_autoptr(cJSON) facts = cJSON_CreateObject();
    json_put_text(facts, "name", UNKNOWN_DEVICE);
    json_put_flag(facts, "fp64", true);
    EACH(const Device, device, inventory->devices)
        if (g_str_equal(device->backend, BACKEND_CPU))
            json_put_number(facts, "memory_bytes", device->memory_bytes);
    Device *device = device_new(BACKEND_CPU, 0, facts);
    device->id = g_strdup(UNKNOWN_DEVICE);
    device->is_unpinned = true;
    g_ptr_array_insert(inventory->devices, 0, device);
    return device;
}

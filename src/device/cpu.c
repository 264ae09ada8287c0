/* The host's processors, as one device. */
#include "device/device.h"
#include "host/machine.h"

static void find_cpu(GPtrArray *devices) {
    Device *device = g_new0(Device, 1);
    device->name = machine_cpu_model();
    device->memory_bytes = machine_memory_bytes();
    device->largest_buffer_bytes = device->memory_bytes;
    device->fp64 = true;
    g_ptr_array_add(devices, device);
}

const Backend CPU_BACKEND = {.name = BACKEND_CPU, .find = find_cpu};

/* The HIP back end, for AMD's GPUs. It does without hipDeviceProp_t, whose layout changed in ROCm
 * 6, so that one build serves ROCm 5, 6 and 7. */
#include "lib/cuda_hip.h"
#include "lib/rocm_smi.h"
#include "lib/util.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* HIP tells only the size of the L2, behind which many cards have an Infinity Cache up to this. */
enum { MIN_CACHE_BYTES = 256 << 20 };

static struct { HIP_FUNCTIONS(FUNCTION_FIELD) } hip;

/* The open device. */
static struct {
    int device;
    int smi_index;
} current;

static void describe_error(unsigned code, const char **name, const char **meaning) {
    *name = hip.hipGetErrorName(code);
    *meaning = hip.hipGetErrorString(code);
}

/* The UUID is 16 hexadecimal digits as text. A card without one has "XX", or only zeros. */
static void format_uuid(char text[UUID_TEXT_SIZE], const unsigned char bytes[UUID_BYTES]) {
    bool is_zero = true;
    for (int i = 0; i < UUID_BYTES; i++) {
        if (!isxdigit(bytes[i]))
            return;
        is_zero &= bytes[i] == '0';
    }
    if (!is_zero)
        memcpy(text, bytes, UUID_BYTES);
}

static void describe_device(int device, const unsigned char uuid[UUID_BYTES], int version,
                            DeviceInfo *info) {
    format_uuid(info->uuid, uuid);
    if (hip.hipDeviceGetPCIBusId(info->pci, sizeof info->pci, device) != 0)
        *info->pci = '\0';
    info->compute_units = bstore_gpu_attribute(HIP_COMPUTE_UNITS, device);
    info->max_core_hz = bstore_gpu_attribute(HIP_CORE_KILOHERTZ, device) * 1e3;
    info->max_memory_hz = bstore_gpu_attribute(HIP_MEMORY_KILOHERTZ, device) * 1e3;
    info->ecc = bstore_gpu_attribute(HIP_HAS_ECC, device) ? "on" : "off";
    char release[80] = "";
    bstore_rocm_smi_describe(info, release, sizeof release);
    snprintf(info->driver, sizeof info->driver, "%s%sHIP %d.%d", release, *release ? ", " : "",
             version / 10000000, version / 100000 % 100);
}

static void list_devices(CellState *cell, DeviceInfoList *found) {
    static const char *const FILES[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "/opt/rocm/lib/libamdhip64.so", NULL};
    static const VendorApi API = {.vendor = VENDOR_HIP,
                                  .files = FILES,
                                  .own_names = HIP_FUNCTIONS(SYMBOL_NAME),
                                  .own_functions = &hip,
                                  .describe_error = describe_error,
                                  .describe_device = describe_device};
    bstore_gpu_list_devices(cell, &API, found);
}

static OpenedDevice open_device(CellState *cell, size_t index, const DeviceInfo *info) {
    current.smi_index = bstore_rocm_smi_find(info);
    if (!bstore_gpu_get_device(cell, index, &current.device) ||
        !bstore_gpu_succeeded(cell, "hipSetDevice", hip.hipSetDevice(current.device)) ||
        !bstore_gpu_create_events(cell))
        return (OpenedDevice){0};
    int l2_bytes = bstore_gpu_attribute(HIP_L2_BYTES, current.device);
    return (OpenedDevice){.handle = &current.device,
                          .cache_bytes = l2_bytes > MIN_CACHE_BYTES ? l2_bytes : MIN_CACHE_BYTES,
                          .waits_for_all = true};
}

static void take_last_error(CellState *cell) {
    unsigned code = hip.hipGetLastError();
    if (cell && code != HIP_NOT_READY)
        bstore_gpu_succeeded(cell, REFUSED_CALL, code);
}

static void read_clocks(DeviceClocks *clocks) {
    if (current.smi_index >= 0)
        bstore_rocm_smi_read_clocks(current.smi_index, clocks);
}

HIDDEN const Runtime bstore_hip_runtime = {
    .name = "hip",
    .list_devices = list_devices,
    .open = open_device,
    .close = bstore_gpu_destroy_events,
    .take_last_error = take_last_error,
    .read_clocks = read_clocks,
    SHARED_OPERATIONS,
};

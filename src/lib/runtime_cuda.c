/* The CUDA back end, on the driver API. It works in the device's primary context, which is also
 * the one that a benchmark's own calls of the runtime API use. */
#include "lib/runtime_cuda.h"

#include "lib/cuda_hip.h"
#include "lib/nvml.h"
#include "lib/util.h"

#include <stdio.h>
#include <string.h>

static struct { CUDA_FUNCTIONS(FUNCTION_FIELD) } cuda;

static bstore_error_getter *get_last_error;

/* The open device. */
static struct {
    int device;
    GpuContext context;
    void *nvml_handle;
} current;

#define CALL(function, ...) bstore_gpu_succeeded(cell, #function, cuda.function(__VA_ARGS__))

/* Both stay NULL with the toolkit's stub library. */
static void describe_error(unsigned code, const char **name, const char **meaning) {
    cuda.cuGetErrorName(code, name);
    cuda.cuGetErrorString(code, meaning);
}

static void describe_device(int device, const unsigned char uuid[UUID_BYTES], int version,
                            DeviceInfo *info) {
    bstore_format_uuid(info->uuid, uuid);
    info->is_partition = strstr(info->name, " MIG ") != NULL;
    info->compute_units = bstore_gpu_attribute(CUDA_COMPUTE_UNITS, device);
    snprintf(info->pci, sizeof info->pci, "%04x:%02x:%02x.0",
             bstore_gpu_attribute(CUDA_PCI_DOMAIN, device) & 0xffff,
             bstore_gpu_attribute(CUDA_PCI_BUS, device) & 0xff,
             bstore_gpu_attribute(CUDA_PCI_DEVICE, device) & 0xff);
    char release[80] = "";
    bstore_nvml_describe(info, release, sizeof release);
    snprintf(info->driver, sizeof info->driver, "%s%sCUDA %d.%d", release, *release ? ", " : "",
             version / 1000, version % 1000 / 10);
}

static void list_devices(CellState *cell, DeviceInfoList *found) {
    static const char *const FILES[] = {"libcuda.so.1", NULL};
    static const VendorApi API = {.vendor = VENDOR_CUDA,
                                  .files = FILES,
                                  .own_names = CUDA_FUNCTIONS(SYMBOL_NAME),
                                  .own_functions = &cuda,
                                  .describe_error = describe_error,
                                  .describe_device = describe_device};
    bstore_gpu_list_devices(cell, &API, found);
}

static OpenedDevice open_device(CellState *cell, size_t index, const DeviceInfo *info) {
    current.nvml_handle = bstore_nvml_find(info);
    if (!bstore_gpu_get_device(cell, index, &current.device) ||
        !CALL(cuDevicePrimaryCtxRetain, &current.context, current.device) ||
        !CALL(cuCtxSetCurrent, current.context) || !bstore_gpu_create_events(cell))
        return (OpenedDevice){0};
    int cache_bytes = bstore_gpu_attribute(CUDA_L2_BYTES, current.device);
    return (OpenedDevice){
        .handle = current.context, .cache_bytes = (size_t)cache_bytes, .waits_for_all = true};
}

static void close_device(void) {
    bstore_gpu_destroy_events();
    if (current.context)
        cuda.cuDevicePrimaryCtxRelease_v2(current.device);
    memset(&current, 0, sizeof current);
}

void bstore_cuda_use_runtime(bstore_error_getter *cuda_get_last_error) {
    get_last_error = cuda_get_last_error;
}

/* The driver never hears of a launch that the runtime refuses, and has no names for its codes. */
static void take_last_error(CellState *cell) {
    static const ErrorName ERRORS[] = {
        {.code = 1, .name = "cudaErrorInvalidValue"},
        {.code = 2, .name = "cudaErrorMemoryAllocation"},
        {.code = 9, .name = "cudaErrorInvalidConfiguration"},
        {.code = 35, .name = "cudaErrorInsufficientDriver"},
        {.code = 98, .name = "cudaErrorInvalidDeviceFunction"},
        {.code = 209, .name = "cudaErrorNoKernelImageForDevice"},
        {.code = 222, .name = "cudaErrorUnsupportedPtxVersion"},
        {.code = 400, .name = "cudaErrorInvalidResourceHandle"},
        {.code = 700, .name = "cudaErrorIllegalAddress"},
        {.code = 701, .name = "cudaErrorLaunchOutOfResources"},
        {.code = 719, .name = "cudaErrorLaunchFailure"},
        {0},
    };
    unsigned code = get_last_error ? get_last_error() : 0;
    if (cell && code != CUDA_NOT_READY)
        bstore_call_succeeded(cell, REFUSED_CALL, code, ERRORS);
}

static void read_clocks(DeviceClocks *clocks) {
    if (current.nvml_handle)
        bstore_nvml_read_clocks(current.nvml_handle, clocks);
}

HIDDEN const Runtime bstore_cuda_runtime = {
    .name = "cuda",
    .list_devices = list_devices,
    .open = open_device,
    .close = close_device,
    .take_last_error = take_last_error,
    .read_clocks = read_clocks,
    SHARED_OPERATIONS,
};

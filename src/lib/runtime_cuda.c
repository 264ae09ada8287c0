/* The CUDA back end, on the driver API. It works in the device's primary context, which is also
 * the one that a benchmark's own calls of the runtime API use. */
#include "lib/cuda_driver.h"
#include "lib/driver.h"
#include "lib/nvml.h"
#include "lib/runtime.h"
#include "lib/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 4096 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration.
#define CUDA_FIELD(name, parameters) unsigned(*name) parameters;
static struct { CUDA_FUNCTIONS(CUDA_FIELD) } cuda;

/* The open device. */
static struct {
    int device;
    struct CUctx_st *context;
    struct CUstream_st *stream; /* from bstore_use_queue(); NULL is the default stream */
    bool has_launched;          /* the library launched a kernel since the last timestamp */
    struct CUevent_st *timestamps[2];
    void *nvml_handle;
} current;

/* Returns true if `code` is success. Otherwise fails the cell, with `log` added to the message. */
static bool succeeded(CellState *cell, const char *call, unsigned code, const char *log) {
    if (code == 0)
        return true;
    /* Both stay NULL with the toolkit's stub library. */
    const char *name = NULL, *meaning = NULL;
    cuda.cuGetErrorName(code, &name);
    cuda.cuGetErrorString(code, &meaning);
    if (name && meaning)
        bstore_fail(&cell->base, "%s: %s (%s)%s%s", call, name, meaning, *log ? ": " : "", log);
    else
        bstore_fail(&cell->base, "%s: error %u", call, code);
    return false;
}

#define CALL(function, ...) succeeded(cell, #function, cuda.function(__VA_ARGS__), "")

static int read_attribute(unsigned which, int device) {
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static void read_device_info(CellState *cell, int device, DeviceInfo *info) {
    unsigned char uuid[UUID_BYTES] = {0};
    size_t memory = 0;
    int version = 0;
    if (!CALL(cuDeviceGetName, info->name, sizeof info->name, device) ||
        !CALL(cuDeviceGetUuid_v2, (struct CUuuid_st *)uuid, device) ||
        !CALL(cuDeviceTotalMem_v2, &memory, device) || !CALL(cuDriverGetVersion, &version))
        return;
    bstore_format_uuid(info->uuid, uuid);
    info->type = "gpu";
    info->memory_bytes = info->largest_buffer_bytes = (double)memory;
    info->fp64 = true;
    info->is_partition = strstr(info->name, " MIG ") != NULL;
    snprintf(info->pci, sizeof info->pci, "%04x:%02x:%02x.0",
             read_attribute(DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, device) & 0xffff,
             read_attribute(DEVICE_ATTRIBUTE_PCI_BUS_ID, device) & 0xff,
             read_attribute(DEVICE_ATTRIBUTE_PCI_DEVICE_ID, device) & 0xff);
    char release[80] = "";
    bstore_nvml_describe(info, release, sizeof release);
    snprintf(info->driver, sizeof info->driver, "%s%sCUDA %d.%d", release, *release ? ", " : "",
             version / 1000, version % 1000 / 10);
}

static void list_devices(CellState *cell, DeviceInfoList *found) {
    int count = 0, device = 0;
    if (!bstore_load_library(cell, "libcuda.so.1", CUDA_FUNCTIONS(SYMBOL_NAME), &cuda) ||
        !CALL(cuInit, 0) || !CALL(cuDeviceGetCount, &count))
        return;
    for (int i = 0; i < count && CALL(cuDeviceGet, &device, i); i++)
        read_device_info(cell, device, bstore_add_device_info(found));
}

static OpenedDevice open_device(CellState *cell, size_t index, const DeviceInfo *info) {
    current.nvml_handle = bstore_nvml_find(info);
    if (!CALL(cuDeviceGet, &current.device, (int)index) ||
        !CALL(cuDevicePrimaryCtxRetain, &current.context, current.device) ||
        !CALL(cuCtxSetCurrent, current.context) ||
        !CALL(cuEventCreate, &current.timestamps[TIMESTAMP_BEGIN], 0) ||
        !CALL(cuEventCreate, &current.timestamps[TIMESTAMP_END], 0))
        return (OpenedDevice){0};
    int cache_bytes = read_attribute(DEVICE_ATTRIBUTE_L2_CACHE_SIZE, current.device);
    return (OpenedDevice){
        .handle = current.context, .cache_bytes = (size_t)cache_bytes, .waits_for_all = true};
}

static void close_device(void) {
    for (int i = 0; i < 2; i++)
        if (current.timestamps[i])
            cuda.cuEventDestroy_v2(current.timestamps[i]);
    if (current.context)
        cuda.cuDevicePrimaryCtxRelease_v2(current.device);
    memset(&current, 0, sizeof current);
}

static void *alloc_buffer(CellState *cell, size_t bytes) {
    unsigned long long address = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only carried as a pointer.
    return CALL(cuMemAlloc_v2, &address, bytes) ? (void *)(uintptr_t)address : NULL;
}

static void free_buffer(void *buffer) {
    cuda.cuMemFree_v2((uintptr_t)buffer);
}

static void wait_idle(CellState *cell) {
    succeeded(cell, "cuCtxSynchronize", cuda.cuCtxSynchronize(), "");
}

/* A copy from pageable memory returns before all data has reached the device, so this waits. */
static void upload(CellState *cell, void *buffer, size_t offset, const void *from, size_t bytes) {
    if (CALL(cuMemcpyHtoD_v2, (uintptr_t)buffer + offset, from, bytes))
        wait_idle(cell);
}

static void download(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes) {
    CALL(cuMemcpyDtoH_v2, to, (uintptr_t)buffer + offset, bytes);
}

static void overwrite(CellState *cell, void *buffer, size_t bytes) {
    CALL(cuMemsetD8_v2, (uintptr_t)buffer, 0, bytes);
}

static void *load_module(CellState *cell, const void *code, size_t size) {
    /* A fatbin must be aligned and PTX must end with a NUL. This copy ensures both. */
    char *image = bstore_grow(NULL, size, 1);
    char log[LOG_BYTES] = "";
    memcpy(image, code, size);
    unsigned options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
    void *values[] = {log, (void *)(sizeof log - 1)};
    struct CUmod_st *module = NULL;
    unsigned result = cuda.cuModuleLoadDataEx(&module, image, 2, options, values);
    free(image);
    return succeeded(cell, "cuModuleLoadDataEx", result, log) ? module : NULL;
}

static void unload_module(void *module) {
    cuda.cuModuleUnload(module);
}

static void *find_kernel(CellState *cell, void *module, const char *name) {
    struct CUfunc_st *function = NULL;
    unsigned result = cuda.cuModuleGetFunction(&function, module, name);
    return succeeded(cell, "cuModuleGetFunction", result, name) ? function : NULL;
}

static void launch(CellState *cell, const KernelLaunch *call) {
    void *arguments[MAX_KERNEL_BUFFERS + 2] = {(void *)&call->n};
    for (unsigned i = 0; i < call->buffer_count; i++)
        arguments[i + 1] = (void *)&call->buffers[i];
    current.has_launched = true;
    CALL(cuLaunchKernel, call->kernel, call->groups, 1, 1, GROUP_THREADS, 1, 1, 0, NULL, arguments,
         NULL);
}

static void use_queue(UNUSED CellState *cell, void *stream) {
    current.stream = stream;
}

/* If the benchmark neither named a stream nor launched through the library, its work may be on a
 * stream that the end event does not wait for. The whole device is then waited for first. */
static bool record_timestamp(CellState *cell, Timestamp which) {
    if (which == TIMESTAMP_END && !current.stream && !current.has_launched)
        wait_idle(cell);
    current.has_launched = false;
    return CALL(cuEventRecord, current.timestamps[which], current.stream);
}

static double elapsed_seconds(CellState *cell) {
    float milliseconds = 0;
    CALL(cuEventElapsedTime, &milliseconds, current.timestamps[TIMESTAMP_BEGIN],
         current.timestamps[TIMESTAMP_END]);
    return milliseconds / 1e3;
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
    .alloc_buffer = alloc_buffer,
    .free_buffer = free_buffer,
    .upload = upload,
    .download = download,
    .overwrite = overwrite,
    .load_module = load_module,
    .unload_module = unload_module,
    .find_kernel = find_kernel,
    .launch = launch,
    .use_queue = use_queue,
    .wait = wait_idle,
    .record_timestamp = record_timestamp,
    .elapsed_seconds = elapsed_seconds,
    .read_clocks = read_clocks,
};

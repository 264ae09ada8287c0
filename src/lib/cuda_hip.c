#include "lib/cuda_hip.h"

#include "lib/util.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 4096 };

#define SHARED_FIELD(name, cuda_name, hip_name, parameters)                                        \
    FUNCTION_FIELD(name, unsigned, parameters)
static struct { SHARED_FUNCTIONS(SHARED_FIELD) } gpu;

/* For each Vendor: the names to load into `gpu`, and each function's name for messages. */
#define CUDA_NAME(name, cuda_name, hip_name, parameters) #cuda_name " "
#define HIP_NAME(name, cuda_name, hip_name, parameters) #hip_name " "
static const char *const SYMBOLS[] = {
    [VENDOR_CUDA] = SHARED_FUNCTIONS(CUDA_NAME), [VENDOR_HIP] = SHARED_FUNCTIONS(HIP_NAME)};

#define NAME_ARRAY(name, cuda_name, hip_name, parameters)                                          \
    UNUSED static const char *const NAMES_OF_##name[] = {                                          \
        [VENDOR_CUDA] = #cuda_name, [VENDOR_HIP] = #hip_name};
SHARED_FUNCTIONS(NAME_ARRAY)

static const VendorApi *vendor_api;

/* The open device. */
static struct {
    GpuStream stream;  /* from bstore_use_queue(); NULL is the default stream */
    bool has_launched; /* the library launched a kernel since the last timestamp */
    GpuEvent timestamps[2];
} current;

/* HIP may read the code again after it has loaded it, so a module keeps its copy. */
typedef struct {
    GpuModule handle;
    char *image;
} LoadedModule;

/* Like bstore_gpu_succeeded(), with `detail` added to the message unless it is empty. */
static bool succeeded(CellState *cell, const char *call, unsigned code, const char *detail) {
    if (code == 0)
        return true;
    const char *name = NULL, *meaning = NULL, *colon = *detail ? ": " : "";
    vendor_api->describe_error(code, &name, &meaning);
    if (!name)
        bstore_fail(&cell->base, "%s: error %u", call, code);
    else if (!meaning || strcmp(name, meaning) == 0)
        bstore_fail(&cell->base, "%s: %s%s%s", call, name, colon, detail);
    else
        bstore_fail(&cell->base, "%s: %s (%s)%s%s", call, name, meaning, colon, detail);
    return false;
}

bool bstore_gpu_succeeded(CellState *cell, const char *call, unsigned code) {
    return succeeded(cell, call, code, "");
}

#define CALL_WITH_DETAIL(detail, function, ...)                                                    \
    succeeded(cell, NAMES_OF_##function[vendor_api->vendor], gpu.function(__VA_ARGS__), detail)
#define CALL(function, ...) CALL_WITH_DETAIL("", function, __VA_ARGS__)

/* ---- Devices ---- */

int bstore_gpu_attribute(unsigned attribute, int device) {
    int value = 0;
    gpu.device_attribute(&value, attribute, device);
    return value;
}

bool bstore_gpu_get_device(CellState *cell, size_t index, int *device) {
    return CALL(device_get, device, (int)index);
}

static void read_device_info(CellState *cell, int device, DeviceInfo *info) {
    unsigned char uuid[UUID_BYTES] = {0};
    size_t memory = 0;
    int version = 0;
    if (!CALL(device_name, info->name, sizeof info->name, device) ||
        !CALL(device_uuid, uuid, device) || !CALL(device_memory, &memory, device) ||
        !CALL(version, &version))
        return;
    info->type = "gpu";
    info->memory_bytes = info->largest_buffer_bytes = (double)memory;
    info->fp64 = true; /* as every card has that either library supports */
    vendor_api->describe_device(device, uuid, version, info);
}

void bstore_gpu_list_devices(CellState *cell, const VendorApi *api, DeviceInfoList *found) {
    vendor_api = api;
    int count = 0, device = 0;
    if (!bstore_load_library(cell, api->files, SYMBOLS[api->vendor], &gpu) ||
        !bstore_load_library(cell, api->files, api->own_names, api->own_functions) ||
        !CALL(init, 0) || !CALL(device_count, &count))
        return;
    for (int i = 0; i < count && CALL(device_get, &device, i); i++)
        read_device_info(cell, device, bstore_add_device_info(found));
}

/* ---- Memory ---- */

void *bstore_gpu_alloc_buffer(CellState *cell, size_t bytes) {
    GpuAddress address = NULL;
    return CALL(alloc, &address, bytes) ? address : NULL;
}

void bstore_gpu_free_buffer(void *buffer) {
    gpu.release(buffer);
}

/* A copy from pageable memory returns before all data has reached the device, so this waits. */
void bstore_gpu_upload(CellState *cell, void *buffer, size_t offset, const void *from,
                       size_t bytes) {
    if (CALL(upload, (char *)buffer + offset, from, bytes))
        bstore_gpu_wait(cell);
}

void bstore_gpu_download(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes) {
    CALL(download, to, (char *)buffer + offset, bytes);
}

void bstore_gpu_overwrite(CellState *cell, void *buffer, size_t bytes) {
    CALL(fill, buffer, 0, bytes);
}

/* ---- Kernels ---- */

void *bstore_gpu_load_module(CellState *cell, const void *code, size_t size) {
    LoadedModule *module = bstore_new(sizeof *module);
    /* A fatbin must be aligned and PTX must end with a NUL. This copy ensures both. */
    module->image = bstore_grow(NULL, size, 1);
    memcpy(module->image, code, size);
    char log[LOG_BYTES] = "";
    unsigned options[] = {CUDA_LOG, CUDA_LOG_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
    void *values[] = {log, (void *)(sizeof log - 1)};
    unsigned option_count = vendor_api->vendor == VENDOR_CUDA ? 2 : 0; /* HIP keeps no log */
    if (!CALL_WITH_DETAIL(log, module_load, &module->handle, module->image, option_count, options,
                          values))
        module->handle = NULL;
    return module;
}

void bstore_gpu_unload_module(void *module) {
    LoadedModule *loaded = module;
    if (loaded->handle)
        gpu.module_unload(loaded->handle);
    free(loaded->image);
    free(loaded);
}

void *bstore_gpu_find_kernel(CellState *cell, void *module, const char *name) {
    const LoadedModule *loaded = module;
    GpuFunction function = NULL;
    return CALL_WITH_DETAIL(name, module_function, &function, loaded->handle, name) ? function
                                                                                    : NULL;
}

void bstore_gpu_launch(CellState *cell, const KernelLaunch *call) {
    void *arguments[MAX_KERNEL_BUFFERS + 2] = {(void *)&call->n};
    for (unsigned i = 0; i < call->buffer_count; i++)
        arguments[i + 1] = (void *)&call->buffers[i];
    current.has_launched = true;
    CALL(launch, call->kernel, call->groups, 1, 1, GROUP_THREADS, 1, 1, 0, NULL, arguments, NULL);
}

/* ---- Waiting and timing ---- */

void bstore_gpu_use_queue(UNUSED CellState *cell, void *stream) {
    current.stream = stream;
}

void bstore_gpu_wait(CellState *cell) {
    bstore_gpu_succeeded(cell, NAMES_OF_synchronize[vendor_api->vendor], gpu.synchronize());
}

bool bstore_gpu_create_events(CellState *cell) {
    return CALL(event_create, &current.timestamps[TIMESTAMP_BEGIN], 0) &&
           CALL(event_create, &current.timestamps[TIMESTAMP_END], 0);
}

void bstore_gpu_destroy_events(void) {
    for (int i = 0; i < 2; i++)
        if (current.timestamps[i])
            gpu.event_destroy(current.timestamps[i]);
    memset(&current, 0, sizeof current);
}

/* If the benchmark neither named a stream nor launched through the library, its work may be on a
 * stream that the end event does not wait for. The whole device is then waited for first. */
bool bstore_gpu_record_timestamp(CellState *cell, Timestamp which) {
    if (which == TIMESTAMP_END && !current.stream && !current.has_launched)
        bstore_gpu_wait(cell);
    current.has_launched = false;
    return CALL(event_record, current.timestamps[which], current.stream);
}

double bstore_gpu_elapsed_seconds(CellState *cell) {
    float milliseconds = 0;
    CALL(event_elapsed, &milliseconds, current.timestamps[TIMESTAMP_BEGIN],
         current.timestamps[TIMESTAMP_END]);
    return milliseconds / 1e3;
}

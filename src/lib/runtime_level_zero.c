/* The Level Zero back end, for GPUs. All of the library's work goes to one immediate command
 * list. */
#include "lib/driver.h"
#include "lib/runtime.h"
#include "lib/sysman.h"
#include "lib/util.h"

#include <level_zero/ze_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DRIVERS = 8, MAX_DEVICES = 256, MAX_PROPERTIES = 16, ALIGNMENT = 64 };

// clang-format off
#define LEVEL_ZERO_FUNCTIONS(X)                                                                    \
    X(zeInit) X(zeDriverGet) X(zeDriverGetProperties) X(zeDeviceGet) X(zeDeviceGetProperties)      \
    X(zeDeviceGetMemoryProperties) X(zeDeviceGetModuleProperties) X(zeDeviceGetCacheProperties)    \
    X(zeDeviceGetCommandQueueGroupProperties) X(zeDevicePciGetPropertiesExt) X(zeContextCreate)    \
    X(zeContextDestroy) X(zeCommandListCreateImmediate) X(zeCommandListDestroy)                    \
    X(zeCommandListAppendBarrier) X(zeCommandListAppendMemoryCopy)                                 \
    X(zeCommandListAppendMemoryFill) X(zeCommandListAppendLaunchKernel)                            \
    X(zeCommandListAppendWriteGlobalTimestamp) X(zeCommandQueueSynchronize) X(zeEventPoolCreate)   \
    X(zeEventPoolDestroy) X(zeEventCreate) X(zeEventDestroy) X(zeEventHostSynchronize)             \
    X(zeEventHostReset) X(zeMemAllocDevice) X(zeMemAllocHost) X(zeMemFree) X(zeModuleCreate)       \
    X(zeModuleDestroy) X(zeModuleBuildLogGetString) X(zeModuleBuildLogDestroy) X(zeKernelCreate)   \
    X(zeKernelDestroy) X(zeKernelSetGroupSize) X(zeKernelSetArgumentValue)
// clang-format on

static struct { LEVEL_ZERO_FUNCTIONS(SYMBOL_FIELD) } ze;

/* The handles of the devices and of their drivers, in the order of list_devices(). */
static ze_device_handle_t devices[MAX_DEVICES];
static ze_driver_handle_t driver_of_device[MAX_DEVICES];

/* The open device. */
static struct {
    ze_device_handle_t device;
    ze_device_properties_t properties;
    double tick_seconds; /* of its timer */
    SysmanDevice sysman;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    ze_event_pool_handle_t pool;
    ze_event_handle_t idle; /* signalled when the list has run empty */
    uint64_t *timestamps;   /* two, in host memory that the device writes to */
    bool is_busy;           /* something was appended since the last wait */
    ze_command_queue_handle_t user_queue;
} current;

static const ErrorName ERRORS[] = {ERROR_NAME(ZE_RESULT_ERROR_DEVICE_LOST),
                                   ERROR_NAME(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY),
                                   ERROR_NAME(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY),
                                   ERROR_NAME(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE),
                                   ERROR_NAME(ZE_RESULT_ERROR_UNINITIALIZED),
                                   ERROR_NAME(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE),
                                   ERROR_NAME(ZE_RESULT_ERROR_INVALID_ARGUMENT),
                                   ERROR_NAME(ZE_RESULT_ERROR_UNSUPPORTED_SIZE),
                                   ERROR_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_NAME),
                                   ERROR_NAME(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION),
                                   ERROR_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX),
                                   ERROR_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE),
                                   {0}};

#define CALL(function, ...) bstore_call_succeeded(cell, #function, ze.function(__VA_ARGS__), ERRORS)

static double total_memory(CellState *cell, ze_device_handle_t device) {
    ze_device_memory_properties_t parts[MAX_PROPERTIES];
    for (int i = 0; i < MAX_PROPERTIES; i++)
        parts[i] =
            (ze_device_memory_properties_t){.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    uint32_t count = MAX_PROPERTIES;
    double total = 0;
    if (CALL(zeDeviceGetMemoryProperties, device, &count, parts))
        for (uint32_t i = 0; i < count; i++)
            total += (double)parts[i].totalSize;
    return total;
}

static void read_device_info(CellState *cell, ze_driver_handle_t driver, ze_device_handle_t device,
                             DeviceInfo *info) {
    ze_driver_properties_t release = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_device_module_properties_t modules = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    ze_pci_ext_properties_t pci = {.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    if (!CALL(zeDriverGetProperties, driver, &release) ||
        !CALL(zeDeviceGetProperties, device, &properties) ||
        !CALL(zeDeviceGetModuleProperties, device, &modules))
        return;
    snprintf(info->name, sizeof info->name, "%s", properties.name);
    snprintf(info->driver, sizeof info->driver, "%u.%u.%u", release.driverVersion >> 24,
             release.driverVersion >> 16 & 0xff, release.driverVersion & 0xffff);
    bstore_format_uuid(info->uuid, properties.uuid.id);
    info->type = "gpu";
    info->memory_bytes = total_memory(cell, device);
    info->largest_buffer_bytes = (double)properties.maxMemAllocSize;
    info->fp64 = modules.flags & ZE_DEVICE_MODULE_FLAG_FP64;
    info->max_core_hz = properties.coreClockRate * 1e6;
    info->compute_units = (double)properties.numSlices * properties.numSubslicesPerSlice *
                          properties.numEUsPerSubslice;
    if (ze.zeDevicePciGetPropertiesExt(device, &pci) == ZE_RESULT_SUCCESS)
        snprintf(info->pci, sizeof info->pci, "%04x:%02x:%02x.%x", pci.address.domain & 0xffff,
                 pci.address.bus & 0xff, pci.address.device & 0xff, pci.address.function & 0xf);
}

static void list_devices(CellState *cell, DeviceInfoList *found) {
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t driver_count = 0;
    bstore_sysman_init();
    if (!bstore_load_library(cell, LEVEL_ZERO_FILES, LEVEL_ZERO_FUNCTIONS(SYMBOL_NAME), &ze) ||
        !CALL(zeInit, ZE_INIT_FLAG_GPU_ONLY) || !CALL(zeDriverGet, &driver_count, NULL))
        return;
    driver_count = driver_count < MAX_DRIVERS ? driver_count : MAX_DRIVERS;
    if (!CALL(zeDriverGet, &driver_count, drivers))
        return;
    for (uint32_t driver = 0; driver < driver_count && found->count < MAX_DEVICES; driver++) {
        uint32_t count = MAX_DEVICES - (uint32_t)found->count;
        if (!CALL(zeDeviceGet, drivers[driver], &count, devices + found->count))
            return;
        for (uint32_t i = 0; i < count; i++) {
            DeviceInfo *info = bstore_add_device_info(found);
            driver_of_device[found->count - 1] = drivers[driver];
            read_device_info(cell, drivers[driver], devices[found->count - 1], info);
        }
    }
}

/* Returns the number of the device's first group of queues that can run kernels. */
static uint32_t compute_queue_group(CellState *cell) {
    ze_command_queue_group_properties_t groups[MAX_PROPERTIES];
    for (int i = 0; i < MAX_PROPERTIES; i++)
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    uint32_t count = MAX_PROPERTIES;
    if (CALL(zeDeviceGetCommandQueueGroupProperties, current.device, &count, groups))
        for (uint32_t i = 0; i < count; i++)
            if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
                return i;
    return 0;
}

static size_t cache_bytes(void) {
    ze_device_cache_properties_t cache = {.stype = ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES};
    uint32_t count = 1;
    if (ze.zeDeviceGetCacheProperties(current.device, &count, &cache) != ZE_RESULT_SUCCESS)
        return 0;
    return cache.cacheSize;
}

/* The usual properties give the timer's resolution in whole nanoseconds, which makes a tick of
 * 19.2 MHz 0.16% short, and one of 12 MHz 0.4%. Those of version 1.2 give it in hertz, unless the
 * driver is too old to tell the two apart. */
static double read_tick_seconds(void) {
    ze_device_properties_t newer = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2};
    if (ze.zeDeviceGetProperties(current.device, &newer) == ZE_RESULT_SUCCESS &&
        newer.timerResolution > current.properties.timerResolution)
        return 1 / (double)newer.timerResolution;
    return (double)current.properties.timerResolution / 1e9;
}

static OpenedDevice open_device(CellState *cell, size_t index, UNUSED const DeviceInfo *info) {
    current.device = devices[index];
    current.properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    const ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                           .ordinal = compute_queue_group(cell),
                                           .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    const ze_event_pool_desc_t pool = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                       .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                       .count = 1};
    const ze_event_desc_t event = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                   .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                   .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    const ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    bool is_open =
        CALL(zeDeviceGetProperties, current.device, &current.properties) &&
        CALL(zeContextCreate, driver_of_device[index], &context, &current.context) &&
        CALL(zeCommandListCreateImmediate, current.context, current.device, &queue,
             &current.list) &&
        CALL(zeEventPoolCreate, current.context, &pool, 1, &current.device, &current.pool) &&
        CALL(zeEventCreate, current.pool, &event, &current.idle) &&
        CALL(zeMemAllocHost, current.context, &host, 2 * sizeof *current.timestamps, ALIGNMENT,
             (void **)&current.timestamps);
    if (!is_open)
        return (OpenedDevice){0};
    current.tick_seconds = read_tick_seconds();
    current.sysman = bstore_sysman_find(current.device, &current.properties);
    return (OpenedDevice){.handle = current.device, .cache_bytes = cache_bytes()};
}

static void free_buffer(void *buffer) {
    ze.zeMemFree(current.context, buffer);
}

static void close_device(void) {
    if (current.timestamps)
        free_buffer(current.timestamps);
    if (current.list)
        ze.zeCommandListDestroy(current.list);
    if (current.idle)
        ze.zeEventDestroy(current.idle);
    if (current.pool)
        ze.zeEventPoolDestroy(current.pool);
    if (current.context)
        ze.zeContextDestroy(current.context);
    memset(&current, 0, sizeof current);
}

static void *alloc_buffer(CellState *cell, size_t bytes) {
    const ze_device_mem_alloc_desc_t kind = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    void *buffer = NULL;
    if (!CALL(zeMemAllocDevice, current.context, &kind, bytes, ALIGNMENT, current.device, &buffer))
        return NULL;
    return buffer;
}

static void wait_idle(CellState *cell) {
    if (current.is_busy && CALL(zeCommandListAppendBarrier, current.list, current.idle, 0, NULL) &&
        CALL(zeEventHostSynchronize, current.idle, UINT64_MAX))
        CALL(zeEventHostReset, current.idle);
    current.is_busy = false;
    if (current.user_queue)
        CALL(zeCommandQueueSynchronize, current.user_queue, UINT64_MAX);
}

/* Returns the command list, and notes that the next wait has something to wait for. */
static ze_command_list_handle_t list_for_append(void) {
    current.is_busy = true;
    return current.list;
}

/* The commands of a list may overlap unless a barrier separates them. */
static bool append_barrier(CellState *cell) {
    return CALL(zeCommandListAppendBarrier, current.list, NULL, 0, NULL);
}

static void copy(CellState *cell, void *to, const void *from, size_t bytes) {
    if (CALL(zeCommandListAppendMemoryCopy, list_for_append(), to, from, bytes, NULL, 0, NULL))
        wait_idle(cell);
}

static void upload(CellState *cell, void *buffer, size_t offset, const void *from, size_t bytes) {
    copy(cell, (char *)buffer + offset, from, bytes);
}

static void download(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes) {
    copy(cell, to, (char *)buffer + offset, bytes);
}

static void overwrite(CellState *cell, void *buffer, size_t bytes) {
    static const char zero;
    CALL(zeCommandListAppendMemoryFill, list_for_append(), buffer, &zero, 1, bytes, NULL, 0, NULL);
}

static void fail_with_log(CellState *cell, ze_module_build_log_handle_t log) {
    size_t size = 0;
    ze.zeModuleBuildLogGetString(log, &size, NULL);
    char *text = bstore_grow(NULL, size, 1);
    *text = '\0';
    ze.zeModuleBuildLogGetString(log, &size, text);
    bstore_fail(&cell->base, "zeModuleCreate: ZE_RESULT_ERROR_MODULE_BUILD_FAILURE: %s", text);
    free(text);
}

static void *load_module(CellState *cell, const void *code, size_t size) {
    const ze_module_desc_t source = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                                     .format = ZE_MODULE_FORMAT_IL_SPIRV,
                                     .inputSize = size,
                                     .pInputModule = code,
                                     .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
    ze_module_handle_t module = NULL;
    ze_module_build_log_handle_t log = NULL;
    ze_result_t result = ze.zeModuleCreate(current.context, current.device, &source, &module, &log);
    if (result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE && log)
        fail_with_log(cell, log);
    if (log)
        ze.zeModuleBuildLogDestroy(log);
    return bstore_call_succeeded(cell, "zeModuleCreate", result, ERRORS) ? module : NULL;
}

static void unload_module(void *module) {
    ze.zeModuleDestroy(module);
}

static void *find_kernel(CellState *cell, void *module, const char *name) {
    const ze_kernel_desc_t wanted = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel = NULL;
    char *call = bstore_format("zeKernelCreate(%s)", name);
    if (bstore_call_succeeded(cell, call, ze.zeKernelCreate(module, &wanted, &kernel), ERRORS))
        CALL(zeKernelSetGroupSize, kernel, GROUP_THREADS, 1, 1);
    free(call);
    return kernel;
}

static void free_kernel(void *kernel) {
    ze.zeKernelDestroy(kernel);
}

static void launch(CellState *cell, const KernelLaunch *call) {
    const ze_group_count_t groups = {
        .groupCountX = call->groups, .groupCountY = 1, .groupCountZ = 1};
    bool is_set = CALL(zeKernelSetArgumentValue, call->kernel, 0, sizeof call->n, &call->n);
    for (unsigned i = 0; is_set && i < call->buffer_count; i++)
        is_set =
            CALL(zeKernelSetArgumentValue, call->kernel, i + 1, sizeof(void *), &call->buffers[i]);
    if (is_set && CALL(zeCommandListAppendLaunchKernel, list_for_append(), call->kernel, &groups,
                       NULL, 0, NULL))
        append_barrier(cell);
}

static void use_queue(UNUSED CellState *cell, void *queue) {
    current.user_queue = queue;
}

static bool record_timestamp(CellState *cell, Timestamp which) {
    /* The benchmark's queue belongs to another context, in which the library cannot record. */
    if (current.user_queue)
        return false;
    if (!CALL(zeCommandListAppendWriteGlobalTimestamp, list_for_append(),
              &current.timestamps[which], NULL, 0, NULL))
        return false;
    /* The timed work must not start before the begin timestamp is written. */
    return which == TIMESTAMP_END || append_barrier(cell);
}

/* The counter has only `timestampValidBits` bits and may wrap. */
static double elapsed_seconds(UNUSED CellState *cell) {
    uint32_t bits = current.properties.timestampValidBits;
    uint64_t mask = bits > 0 && bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
    uint64_t ticks =
        (current.timestamps[TIMESTAMP_END] - current.timestamps[TIMESTAMP_BEGIN]) & mask;
    return (double)ticks * current.tick_seconds;
}

static void read_clocks(DeviceClocks *clocks) {
    if (current.sysman.handle)
        bstore_sysman_read_clocks(&current.sysman, clocks);
}

HIDDEN const Runtime bstore_level_zero_runtime = {
    .name = "level_zero",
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
    .free_kernel = free_kernel,
    .launch = launch,
    .use_queue = use_queue,
    .wait = wait_idle,
    .record_timestamp = record_timestamp,
    .elapsed_seconds = elapsed_seconds,
    .read_clocks = read_clocks,
};

/* Level Zero GPUs through the loader, with one immediate command list. */
#include "lib/runtime.h"

#include <level_zero/ze_api.h>
#include <level_zero/zes_api.h>
#include <stdlib.h>
#include <string.h>

/* Device handles serve Sysman, which tells the clocks, only when this is 1 before zeInit(). */
#define SYSMAN "ZES_ENABLE_SYSMAN"

enum { MOST_DRIVERS = 8, MOST_DEVICES = 256, MOST_PARTS = 16, ALIGNMENT = 64 };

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
    X(zeKernelDestroy) X(zeKernelSetGroupSize) X(zeKernelSetArgumentValue)                         \
    X(zesDeviceEnumFrequencyDomains) X(zesFrequencyGetProperties) X(zesFrequencyGetState)
// clang-format on

static struct { LEVEL_ZERO_FUNCTIONS(SYMBOL_FIELD) } ze;

static ze_device_handle_t devices[MOST_DEVICES];
static ze_driver_handle_t drivers_of[MOST_DEVICES];

static struct {
    ze_device_handle_t device;
    ze_device_properties_t properties;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    ze_event_pool_handle_t pool;
    ze_event_handle_t idle;
    uint64_t *marks;
    bool is_busy; /* something was appended since the last wait */
    ze_command_queue_handle_t lent;
} unit;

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

#define CALL(function, ...)                                                                        \
    bstore_call_succeeded(state, #function, ze.function(__VA_ARGS__), ERRORS)

static double total_memory(State *state, ze_device_handle_t device) {
    ze_device_memory_properties_t parts[MOST_PARTS];
    for (int i = 0; i < MOST_PARTS; i++)
        parts[i] = (ze_device_memory_properties_t){ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    uint32_t count = MOST_PARTS;
    double total = 0;
    if (CALL(zeDeviceGetMemoryProperties, device, &count, parts))
        for (uint32_t i = 0; i < count; i++)
            total += (double)parts[i].totalSize;
    return total;
}

static void describe(State *state, ze_driver_handle_t driver, ze_device_handle_t device,
                     Facts *facts) {
    ze_driver_properties_t release = {ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_device_properties_t properties = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    ze_device_module_properties_t modules = {ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
    ze_pci_ext_properties_t pci = {ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    if (!CALL(zeDriverGetProperties, driver, &release) ||
        !CALL(zeDeviceGetProperties, device, &properties) ||
        !CALL(zeDeviceGetModuleProperties, device, &modules))
        return;
    snprintf(facts->name, sizeof facts->name, "%s", properties.name);
    snprintf(facts->driver, sizeof facts->driver, "%u.%u.%u", release.driverVersion >> 24,
             release.driverVersion >> 16 & 0xff, release.driverVersion & 0xffff);
    bstore_format_uuid(facts->uuid, properties.uuid.id);
    facts->type = "gpu";
    facts->memory_bytes = total_memory(state, device);
    facts->largest_buffer_bytes = (double)properties.maxMemAllocSize;
    facts->fp64 = modules.flags & ZE_DEVICE_MODULE_FLAG_FP64;
    facts->max_core_hz = properties.coreClockRate * 1e6;
    if (ze.zeDevicePciGetPropertiesExt(device, &pci) == ZE_RESULT_SUCCESS)
        snprintf(facts->pci, sizeof facts->pci, "%04x:%02x:%02x.%x", pci.address.domain & 0xffff,
                 pci.address.bus & 0xff, pci.address.device & 0xff, pci.address.function & 0xf);
}

static void list(State *state, FactList *found) {
    ze_driver_handle_t drivers[MOST_DRIVERS];
    uint32_t driver_count = 0;
    setenv(SYSMAN, "1", false);
    if (!bstore_load_library(state, "libze_loader.so.1", LEVEL_ZERO_FUNCTIONS(SYMBOL_NAME), &ze) ||
        !CALL(zeInit, ZE_INIT_FLAG_GPU_ONLY) || !CALL(zeDriverGet, &driver_count, NULL))
        return;
    driver_count = driver_count < MOST_DRIVERS ? driver_count : MOST_DRIVERS;
    if (!CALL(zeDriverGet, &driver_count, drivers))
        return;
    for (uint32_t driver = 0; driver < driver_count && found->count < MOST_DEVICES; driver++) {
        uint32_t count = MOST_DEVICES - (uint32_t)found->count;
        if (!CALL(zeDeviceGet, drivers[driver], &count, devices + found->count))
            return;
        for (uint32_t i = 0; i < count; i++) {
            Facts *facts = bstore_add_facts(found);
            drivers_of[found->count - 1] = drivers[driver];
            describe(state, drivers[driver], devices[found->count - 1], facts);
            snprintf(facts->ordinal, sizeof facts->ordinal, "%u", i);
        }
    }
}

static uint32_t compute_group(State *state) {
    ze_command_queue_group_properties_t groups[MOST_PARTS];
    for (int i = 0; i < MOST_PARTS; i++)
        groups[i] =
            (ze_command_queue_group_properties_t){ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    uint32_t count = MOST_PARTS;
    if (CALL(zeDeviceGetCommandQueueGroupProperties, unit.device, &count, groups))
        for (uint32_t i = 0; i < count; i++)
            if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
                return i;
    return 0;
}

static size_t cache_bytes(void) {
    ze_device_cache_properties_t cache = {ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES};
    return ze.zeDeviceGetCacheProperties(unit.device, &(uint32_t){1}, &cache) == 0 ? cache.cacheSize
                                                                                   : 0;
}

static Opened open_unit(State *state, size_t index, UNUSED const Facts *facts) {
    unit.device = devices[index];
    unit.properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    const ze_context_desc_t context = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    const ze_command_queue_desc_t queue = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                           .ordinal = compute_group(state),
                                           .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    const ze_event_pool_desc_t pool = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                       .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE, .count = 1};
    const ze_event_desc_t event = {ZE_STRUCTURE_TYPE_EVENT_DESC, .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                   .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    const ze_host_mem_alloc_desc_t host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    bool is_open =
        CALL(zeDeviceGetProperties, unit.device, &unit.properties) &&
        CALL(zeContextCreate, drivers_of[index], &context, &unit.context) &&
        CALL(zeCommandListCreateImmediate, unit.context, unit.device, &queue, &unit.list) &&
        CALL(zeEventPoolCreate, unit.context, &pool, 1, &unit.device, &unit.pool) &&
        CALL(zeEventCreate, unit.pool, &event, &unit.idle) &&
        CALL(zeMemAllocHost, unit.context, &host, 2 * sizeof *unit.marks, ALIGNMENT,
             (void **)&unit.marks);
    return is_open ? (Opened){unit.device, cache_bytes()} : (Opened){0};
}

static void release(void *buffer) {
    ze.zeMemFree(unit.context, buffer);
}

static void close_unit(void) {
    if (unit.marks)
        release(unit.marks);
    if (unit.list)
        ze.zeCommandListDestroy(unit.list);
    if (unit.idle)
        ze.zeEventDestroy(unit.idle);
    if (unit.pool)
        ze.zeEventPoolDestroy(unit.pool);
    if (unit.context)
        ze.zeContextDestroy(unit.context);
    memset(&unit, 0, sizeof unit);
}

static void *alloc(State *state, size_t bytes) {
    const ze_device_mem_alloc_desc_t kind = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    void *buffer = NULL;
    return CALL(zeMemAllocDevice, unit.context, &kind, bytes, ALIGNMENT, unit.device, &buffer)
               ? buffer
               : NULL;
}

static void wait_idle(State *state) {
    if (unit.is_busy && CALL(zeCommandListAppendBarrier, unit.list, unit.idle, 0, NULL) &&
        CALL(zeEventHostSynchronize, unit.idle, UINT64_MAX))
        CALL(zeEventHostReset, unit.idle);
    unit.is_busy = false;
    if (unit.lent)
        CALL(zeCommandQueueSynchronize, unit.lent, UINT64_MAX);
}

static ze_command_list_handle_t busy_list(void) {
    unit.is_busy = true;
    return unit.list;
}

/* Commands of a list may overlap unless a barrier parts them. */
static bool keep_order(State *state) {
    return CALL(zeCommandListAppendBarrier, unit.list, NULL, 0, NULL);
}

static void copy(State *state, void *to, const void *from, size_t bytes) {
    if (CALL(zeCommandListAppendMemoryCopy, busy_list(), to, from, bytes, NULL, 0, NULL))
        wait_idle(state);
}

static void upload(State *state, void *buffer, size_t offset, const void *from, size_t bytes) {
    copy(state, (char *)buffer + offset, from, bytes);
}

static void download(State *state, void *to, void *buffer, size_t offset, size_t bytes) {
    copy(state, to, (char *)buffer + offset, bytes);
}

static void overwrite(State *state, void *buffer, size_t bytes) {
    static const char zero;
    CALL(zeCommandListAppendMemoryFill, busy_list(), buffer, &zero, 1, bytes, NULL, 0, NULL);
}

static void fail_with_log(State *state, ze_module_build_log_handle_t log) {
    size_t size = 0;
    ze.zeModuleBuildLogGetString(log, &size, NULL);
    char *text = bstore_grow(NULL, size, 1);
    *text = '\0';
    ze.zeModuleBuildLogGetString(log, &size, text);
    bstore_fail(&state->shared, "zeModuleCreate: ZE_RESULT_ERROR_MODULE_BUILD_FAILURE: %s", text);
    free(text);
}

static void *load(State *state, const void *code, size_t size) {
    const ze_module_desc_t source = {
        ZE_STRUCTURE_TYPE_MODULE_DESC, .format = ZE_MODULE_FORMAT_IL_SPIRV, .inputSize = size,
        .pInputModule = code, .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
    ze_module_handle_t module = NULL;
    ze_module_build_log_handle_t log = NULL;
    ze_result_t result = ze.zeModuleCreate(unit.context, unit.device, &source, &module, &log);
    if (result == ZE_RESULT_ERROR_MODULE_BUILD_FAILURE && log)
        fail_with_log(state, log);
    if (log)
        ze.zeModuleBuildLogDestroy(log);
    return bstore_call_succeeded(state, "zeModuleCreate", result, ERRORS) ? module : NULL;
}

static void unload(void *module) {
    ze.zeModuleDestroy(module);
}

static void *find(State *state, void *module, const char *name) {
    const ze_kernel_desc_t wanted = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel = NULL;
    char *call = bstore_format("zeKernelCreate(%s)", name);
    if (bstore_call_succeeded(state, call, ze.zeKernelCreate(module, &wanted, &kernel), ERRORS))
        CALL(zeKernelSetGroupSize, kernel, GROUP_THREADS, 1, 1);
    free(call);
    return kernel;
}

static void forget(void *kernel) {
    ze.zeKernelDestroy(kernel);
}

static void launch(State *state, const Launch *call) {
    const ze_group_count_t groups = {call->groups, 1, 1};
    bool is_set = CALL(zeKernelSetArgumentValue, call->kernel, 0, sizeof call->n, &call->n);
    for (unsigned i = 0; is_set && i < call->buffer_count; i++)
        is_set =
            CALL(zeKernelSetArgumentValue, call->kernel, i + 1, sizeof(void *), &call->buffers[i]);
    if (is_set &&
        CALL(zeCommandListAppendLaunchKernel, busy_list(), call->kernel, &groups, NULL, 0, NULL))
        keep_order(state);
}

static void use_queue(UNUSED State *state, void *queue) {
    unit.lent = queue;
}

/* A lent queue belongs to another context, in which the library can record nothing. */
static bool mark(State *state, Mark which) {
    return !unit.lent &&
           CALL(zeCommandListAppendWriteGlobalTimestamp, busy_list(), &unit.marks[which], NULL, 0,
                NULL) &&
           (which == MARK_END || keep_order(state));
}

/* The counter wraps at its valid bits, and its resolution is in nanoseconds. */
static double elapsed(UNUSED State *state) {
    uint32_t bits = unit.properties.timestampValidBits;
    uint64_t mask = bits > 0 && bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
    uint64_t ticks = (unit.marks[MARK_END] - unit.marks[MARK_BEGIN]) & mask;
    return (double)ticks * (double)unit.properties.timerResolution / 1e9;
}

static void read_clocks(Clocks *clocks) {
    static const ThrottleBits REASONS[] = {
        {ZES_FREQ_THROTTLE_REASON_FLAG_AVE_PWR_CAP | ZES_FREQ_THROTTLE_REASON_FLAG_BURST_PWR_CAP |
             ZES_FREQ_THROTTLE_REASON_FLAG_CURRENT_LIMIT,
         THROTTLE_POWER},
        {ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT, THROTTLE_THERMAL},
        {ZES_FREQ_THROTTLE_REASON_FLAG_PSU_ALERT, THROTTLE_BRAKE},
        {0}};
    const char *sysman = getenv(SYSMAN);
    zes_freq_handle_t domains[MOST_PARTS];
    uint32_t count = MOST_PARTS;
    if (!sysman || strcmp(sysman, "1") != 0 ||
        ze.zesDeviceEnumFrequencyDomains(unit.device, &count, domains) != ZE_RESULT_SUCCESS)
        return;
    for (uint32_t i = 0; i < count; i++) {
        zes_freq_properties_t domain = {ZES_STRUCTURE_TYPE_FREQ_PROPERTIES};
        zes_freq_state_t now = {ZES_STRUCTURE_TYPE_FREQ_STATE};
        if (ze.zesFrequencyGetProperties(domains[i], &domain) ||
            ze.zesFrequencyGetState(domains[i], &now))
            continue;
        if (domain.type == ZES_FREQ_DOMAIN_GPU)
            clocks->core_hz = now.actual * 1e6;
        if (domain.type == ZES_FREQ_DOMAIN_MEMORY)
            clocks->memory_hz = now.actual * 1e6;
        bstore_note_throttles(clocks, now.throttleReasons, REASONS);
    }
}

const Runtime bstore_level_zero_runtime = {
    .name = "level_zero",
    .list = list,
    .open = open_unit,
    .close = close_unit,
    .alloc = alloc,
    .release = release,
    .upload = upload,
    .download = download,
    .overwrite = overwrite,
    .load = load,
    .unload = unload,
    .find = find,
    .forget = forget,
    .launch = launch,
    .use_queue = use_queue,
    .wait = wait_idle,
    .mark = mark,
    .elapsed = elapsed,
    .read_clocks = read_clocks,
};

/* A Level Zero driver for the real loader. It turns SPIR-V back into LLVM's form and runs it on
 * PoCL, asynchronously. It has a large device with fp64 and a small one without. As with Intel's
 * driver, each has a driver handle of its own, and ZE_AFFINITY_MASK counts them in another order:
 * the small one is 0. The large one is the second tile of a card whose first is slow and hot.
 *
 * - FAKE_ZE_FAULT=lost: the small one is lost at its third launch.
 * - FAKE_ZE_FAULT=hot: both are throttled.
 * - FAKE_ZE_FAULT=unmasked: the mask is ignored.
 * - FAKE_ZE_KERNEL=xe: Sysman takes no ordinary handles.
 * - FAKE_ZE_KERNEL=old: there is no zesInit().
 * - FAKE_ZE_TICKS=N: each timestamp follows the last by N ticks.
 *
 * The tables that it leaves empty are made by level_zero.bats. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <level_zero/ze_ddi.h>
#include <level_zero/zes_ddi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A 32-bit counter at 19.2 MHz, as Intel's GPUs have. */
enum { TICKS_PER_SECOND = 19200000, TIMESTAMP_BITS = 32 };
#define OK ZE_RESULT_SUCCESS

struct _ze_device_handle_t {
    const char *name;
    uint64_t memory, largest;
    bool fp64;
    uint8_t bus;
};
struct _ze_command_list_handle_t {
    bool is_immediate;
    void *to; /* a recorded list holds one fill */
    char pattern[8];
    size_t pattern_size, size;
};
struct _ze_event_handle_t {
    cl_event signal;
};
struct _ze_kernel_handle_t {
    cl_kernel kernel;
    size_t group;
};

static struct _ze_device_handle_t DEVICES[] = {{.name = "Test Large GPU",
                                                .memory = 16ULL << 30,
                                                .largest = 4ULL << 30,
                                                .fp64 = true,
                                                .bus = 1},
                                               {.name = "Test Small GPU",
                                                .memory = 1ULL << 30,
                                                .largest = 256ULL << 20,
                                                .fp64 = false,
                                                .bus = 2}};
static ze_device_handle_t opened;
static cl_device_id processor;
static cl_context context;
static cl_command_queue queue;
static int launches;
static char nothing; /* stands for the handles that hold nothing */

static bool is_set_to(const char *variable, const char *wanted) {
    const char *value = getenv(variable);
    return value && strcmp(value, wanted) == 0;
}

static bool has_fault(const char *name) {
    return is_set_to("FAKE_ZE_FAULT", name);
}

static ze_result_t result_of(cl_int status) {
    if (has_fault("lost") && !opened->fp64 && launches >= 3)
        return ZE_RESULT_ERROR_DEVICE_LOST;
    return status == CL_SUCCESS ? OK : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

static ze_result_t init(ze_init_flags_t flags) {
    return OK;
}

static ze_result_t get_drivers(uint32_t *count, ze_driver_handle_t *drivers) {
    *count = 2;
    for (int i = 0; drivers && i < 2; i++)
        drivers[i] = (void *)&DEVICES[i].bus;
    return OK;
}

static ze_result_t describe_driver(ze_driver_handle_t driver, ze_driver_properties_t *out) {
    out->driverVersion = 1 << 24 | 3 << 16 | 26241;
    return OK;
}

static ze_result_t get_devices(ze_driver_handle_t driver, uint32_t *count,
                               ze_device_handle_t *devices) {
    const char *mask = has_fault("unmasked") ? NULL : getenv("ZE_AFFINITY_MASK");
    bool is_large = (void *)driver == &DEVICES[0].bus;
    *count = !mask || strchr(mask, is_large ? '1' : '0');
    if (devices && *count)
        *devices = &DEVICES[is_large ? 0 : 1];
    return OK;
}

static ze_result_t describe_device(ze_device_handle_t device, ze_device_properties_t *out) {
    bool is_in_hertz = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    if ((!is_in_hertz && out->stype != ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES) || out->pNext)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *out = (ze_device_properties_t){.stype = out->stype,
                                    .type = ZE_DEVICE_TYPE_GPU,
                                    .coreClockRate = 1600,
                                    .maxMemAllocSize = device->largest,
                                    .flags = device->fp64 ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0,
                                    .subdeviceId = device->fp64,
                                    .timerResolution = is_in_hertz ? TICKS_PER_SECOND
                                                                   : 1000000000 / TICKS_PER_SECOND,
                                    .timestampValidBits = TIMESTAMP_BITS,
                                    .uuid = {.id = {0x86, device->bus}}};
    snprintf(out->name, sizeof out->name, "%s", device->name);
    return OK;
}

static ze_result_t describe_memory(ze_device_handle_t device, uint32_t *count,
                                   ze_device_memory_properties_t *out) {
    *count = 1;
    out->totalSize = device->memory;
    return OK;
}

static ze_result_t describe_modules(ze_device_handle_t device, ze_device_module_properties_t *out) {
    out->flags = device->fp64 ? ZE_DEVICE_MODULE_FLAG_FP64 : 0;
    return OK;
}

static ze_result_t describe_cache(ze_device_handle_t device, uint32_t *count,
                                  ze_device_cache_properties_t *out) {
    out->cacheSize = 1 << 20;
    return OK;
}

static ze_result_t describe_pci(ze_device_handle_t device, ze_pci_ext_properties_t *out) {
    out->address = (ze_pci_address_ext_t){.domain = 0xf00d, .bus = device->bus};
    return OK;
}

/* The group that computes is not the first. */
static ze_result_t describe_groups(ze_device_handle_t device, uint32_t *count,
                                   ze_command_queue_group_properties_t *out) {
    *count = 2;
    out[0].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    out[1].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    return OK;
}

static ze_result_t create_context(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                                  ze_context_handle_t *out) {
    cl_platform_id platform = NULL;
    *out = (void *)&nothing;
    if (!context && !clGetPlatformIDs(1, &platform, NULL) &&
        !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &processor, NULL)) {
        context = clCreateContext(NULL, 1, &processor, NULL, NULL, NULL);
        queue = clCreateCommandQueueWithProperties(context, processor, NULL, NULL);
    }
    return queue ? OK : ZE_RESULT_ERROR_UNINITIALIZED;
}

static ze_result_t create_list(ze_context_handle_t owner, ze_device_handle_t device,
                               const ze_command_list_desc_t *desc, ze_command_list_handle_t *out) {
    opened = device;
    *out = calloc(1, sizeof **out);
    return OK;
}

static ze_result_t create_immediate(ze_context_handle_t owner, ze_device_handle_t device,
                                    const ze_command_queue_desc_t *desc,
                                    ze_command_list_handle_t *out) {
    create_list(owner, device, NULL, out);
    (*out)->is_immediate = true;
    return desc->ordinal == 1 ? OK : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

static ze_result_t create_queue(ze_context_handle_t owner, ze_device_handle_t device,
                                const ze_command_queue_desc_t *desc,
                                ze_command_queue_handle_t *out) {
    *out = (void *)clCreateCommandQueueWithProperties(context, processor, NULL, NULL);
    return OK;
}

static ze_result_t fill_on(cl_command_queue chosen, ze_command_list_handle_t list) {
    return result_of(clEnqueueSVMMemFill(chosen, list->to, list->pattern, list->pattern_size,
                                         list->size, 0, NULL, NULL));
}

static ze_result_t execute(ze_command_queue_handle_t own, uint32_t count,
                           ze_command_list_handle_t *lists, ze_fence_handle_t fence) {
    return fill_on((void *)own, *lists);
}

static ze_result_t finish(ze_command_queue_handle_t own, uint64_t timeout) {
    return result_of(clFinish((void *)own));
}

#define EVENTS ze_event_handle_t event, uint32_t wait_count, ze_event_handle_t *waits

static ze_result_t fill(ze_command_list_handle_t list, void *to, const void *pattern,
                        size_t pattern_size, size_t size, EVENTS) {
    *list = (struct _ze_command_list_handle_t){.is_immediate = list->is_immediate,
                                               .to = to,
                                               .pattern = "",
                                               .pattern_size = pattern_size,
                                               .size = size};
    memcpy(list->pattern, pattern, pattern_size);
    return list->is_immediate ? fill_on(queue, list) : OK;
}

static ze_result_t barrier(ze_command_list_handle_t list, EVENTS) {
    if (event && event->signal)
        return ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT; /* it was not reset */
    return result_of(clEnqueueMarkerWithWaitList(queue, 0, NULL, event ? &event->signal : NULL));
}

static ze_result_t copy(ze_command_list_handle_t list, void *to, const void *from, size_t size,
                        EVENTS) {
    return result_of(clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, size, 0, NULL, NULL));
}

/* The counter starts just short of wrapping. */
static void write_time(void *target) {
    static uint64_t first, written;
    const char *step = getenv("FAKE_ZE_TICKS");
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double seconds = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    uint64_t ticks =
        step ? ++written * strtoull(step, NULL, 10) : (uint64_t)(seconds * TICKS_PER_SECOND);
    first = first ? first : ticks;
    **(uint64_t **)target = (uint32_t)(ticks - first - 1);
}

static ze_result_t timestamp(ze_command_list_handle_t list, uint64_t *to, EVENTS) {
    return result_of(
        clEnqueueNativeKernel(queue, write_time, &to, sizeof to, 0, NULL, NULL, 0, NULL, NULL));
}

static ze_result_t launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                          const ze_group_count_t *groups, EVENTS) {
    size_t threads = groups->groupCountX * kernel->group;
    launches++;
    return result_of(clEnqueueNDRangeKernel(queue, kernel->kernel, 1, NULL, &threads,
                                            &kernel->group, 0, NULL, NULL));
}

static ze_result_t create_pool(ze_context_handle_t owner, const ze_event_pool_desc_t *desc,
                               uint32_t count, ze_device_handle_t *devices,
                               ze_event_pool_handle_t *out) {
    *out = (void *)&nothing;
    return OK;
}

static ze_result_t create_event(ze_event_pool_handle_t pool, const ze_event_desc_t *desc,
                                ze_event_handle_t *out) {
    *out = calloc(1, sizeof **out);
    return OK;
}

static ze_result_t await_event(ze_event_handle_t event, uint64_t timeout) {
    return result_of(clWaitForEvents(1, &event->signal));
}

static ze_result_t reset_event(ze_event_handle_t event) {
    clReleaseEvent(event->signal);
    event->signal = NULL;
    return OK;
}

static ze_result_t alloc_host(ze_context_handle_t owner, const ze_host_mem_alloc_desc_t *desc,
                              size_t size, size_t alignment, void **out) {
    *out = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
    return *out ? OK : ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

static ze_result_t alloc_device(ze_context_handle_t owner, const ze_device_mem_alloc_desc_t *desc,
                                size_t size, size_t alignment, ze_device_handle_t device,
                                void **out) {
    return size > device->largest ? ZE_RESULT_ERROR_UNSUPPORTED_SIZE
                                  : alloc_host(owner, NULL, size, alignment, out);
}

static ze_result_t free_memory(ze_context_handle_t owner, void *memory) {
    clFinish(queue);
    clSVMFree(context, memory);
    return OK;
}

/* After a header of five words come the capabilities: opcode 17, of two words; 10 is Float64. */
static bool declares_fp64(const uint32_t *words) {
    for (words += 5; *words == (2 << 16 | 17); words += 2)
        if (words[1] == 10)
            return true;
    return false;
}

static cl_program translate(const ze_module_desc_t *desc) {
    static unsigned char bitcode[1 << 22];
    char path[] = "/tmp/bstore-spirv-XXXXXX", command[128];
    FILE *file = fdopen(mkstemp(path), "w");
    fwrite(desc->pInputModule, 1, desc->inputSize, file);
    fclose(file);
    snprintf(command, sizeof command, "llvm-spirv-15 -r --spirv-target-env=CL1.2 %s -o -", path);
    file = popen(command, "r");
    size_t size = fread(bitcode, 1, sizeof bitcode, file);
    pclose(file);
    unlink(path);
    cl_program program = clCreateProgramWithBinary(context, 1, &processor, &size,
                                                   &(const unsigned char *){bitcode}, NULL, NULL);
    return program && !clBuildProgram(program, 0, NULL, "-x spir -spir-std=1.2", NULL, NULL)
               ? program
               : NULL;
}

static ze_result_t create_module(ze_context_handle_t owner, ze_device_handle_t device,
                                 const ze_module_desc_t *desc, ze_module_handle_t *out,
                                 ze_module_build_log_handle_t *log) {
    const char *fault = memcmp(desc->pInputModule, "\x03\x02\x23\x07", 4) != 0
                            ? "invalid magic number"
                        : !device->fp64 && declares_fp64((const uint32_t *)desc->pInputModule)
                            ? "double is not supported"
                            : "";
    *out = *fault ? NULL : (void *)translate(desc);
    *log = (void *)fault;
    return *out ? OK : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
}

static ze_result_t read_log(ze_module_build_log_handle_t log, size_t *size, char *text) {
    *size = strlen((char *)log) + 1;
    if (text)
        memcpy(text, log, *size);
    return OK;
}

static ze_result_t create_kernel(ze_module_handle_t module, const ze_kernel_desc_t *desc,
                                 ze_kernel_handle_t *out) {
    cl_kernel kernel = clCreateKernel((void *)module, desc->pKernelName, NULL);
    if (!kernel)
        return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    *out = calloc(1, sizeof **out);
    (*out)->kernel = kernel;
    return OK;
}

static ze_result_t set_group(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
    kernel->group = x;
    return OK;
}

static ze_result_t set_argument(ze_kernel_handle_t kernel, uint32_t index, size_t size,
                                const void *value) {
    return result_of(index == 0
                         ? clSetKernelArg(kernel->kernel, 0, size, value)
                         : clSetKernelArgSVMPointer(kernel->kernel, index, *(void *const *)value));
}

/* ---- Sysman ---- */

/* Its own handles are those of the cards, and the domains are of the large one. */
static char cards[2];
static const zes_freq_properties_t DOMAINS[] = {
    {.type = ZES_FREQ_DOMAIN_GPU, .onSubdevice = true, .subdeviceId = 1},
    {.type = (zes_freq_domain_t)2 /* media */, .onSubdevice = true, .subdeviceId = 1},
    {.type = ZES_FREQ_DOMAIN_GPU, .onSubdevice = true, .subdeviceId = 0}};

static ze_result_t init_sysman(uint32_t flags) {
    bool is_refused = is_set_to("FAKE_ZE_KERNEL", "old") || is_set_to("ZES_ENABLE_SYSMAN", "1");
    return is_refused ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE : OK;
}

static ze_result_t get_sysman_drivers(uint32_t *count, void **drivers) {
    *count = 1;
    if (drivers)
        *drivers = &nothing;
    return OK;
}

static ze_result_t find_card(void *driver, ze_device_uuid_t uuid, void **card, ze_bool_t *is_tile,
                             uint32_t *tile) {
    *card = &cards[uuid.id[1] - 1];
    *is_tile = *card == cards;
    *tile = *is_tile;
    return OK;
}

static ze_result_t list_domains(zes_device_handle_t device, uint32_t *count,
                                zes_freq_handle_t *out) {
    bool is_card = (char *)device == &cards[0] || (char *)device == &cards[1];
    if (!is_card && (is_set_to("FAKE_ZE_KERNEL", "xe") || !is_set_to("ZES_ENABLE_SYSMAN", "1")))
        return ZE_RESULT_ERROR_UNINITIALIZED;
    *count = (char *)device == &cards[0] || device == &DEVICES[0] ? 3 : 1;
    for (uint32_t i = 0; i < *count; i++)
        out[i] = (void *)&DOMAINS[i];
    return OK;
}

static ze_result_t describe_domain(zes_freq_handle_t domain, zes_freq_properties_t *out) {
    *out = *(const zes_freq_properties_t *)domain;
    return OK;
}

static ze_result_t read_frequency(zes_freq_handle_t domain, zes_freq_state_t *out) {
    bool is_hot = has_fault("hot") || (void *)domain != DOMAINS;
    out->actual = is_hot ? 300 : 1600;
    out->throttleReasons = is_hot ? ZES_FREQ_THROTTLE_REASON_FLAG_THERMAL_LIMIT : 0;
    return OK;
}

/* These three tables are younger than Debian's headers, or have grown since. Only a loader that
 * knows them asks for so late a version. */
ze_result_t zesGetGlobalProcAddrTable(ze_api_version_t version, void *table);
ze_result_t zesGetDriverExpProcAddrTable(ze_api_version_t version, void *table);

ze_result_t zesGetGlobalProcAddrTable(ze_api_version_t version, void *table) {
    ((void **)table)[0] = (void *)init_sysman;
    return OK;
}

ze_result_t zesGetDriverProcAddrTable(ze_api_version_t version, zes_driver_dditable_t *table) {
    if (version >= ZE_MAKE_VERSION(1, 5))
        ((void **)table)[2] = (void *)get_sysman_drivers;
    return OK;
}

ze_result_t zesGetDriverExpProcAddrTable(ze_api_version_t version, void *table) {
    ((void **)table)[0] = (void *)find_card;
    return OK;
}

/* Handles last as long as the process. */
static ze_result_t do_nothing(void *handle) {
    return OK;
}
#define DO_NOTHING ((void *)do_nothing)

#define TABLE(function, type, ...)                                                                 \
    ze_result_t function(ze_api_version_t version, type *table) { /* NOLINT */                     \
        *table = (type){__VA_ARGS__};                                                              \
        return OK;                                                                                 \
    }

// clang-format off
TABLE(zeGetGlobalProcAddrTable, ze_global_dditable_t, .pfnInit = init)
TABLE(zeGetDriverProcAddrTable, ze_driver_dditable_t, .pfnGet = get_drivers,
      .pfnGetProperties = describe_driver)
TABLE(zeGetDeviceProcAddrTable, ze_device_dditable_t, .pfnGet = get_devices,
      .pfnGetProperties = describe_device, .pfnGetMemoryProperties = describe_memory,
      .pfnGetModuleProperties = describe_modules, .pfnGetCacheProperties = describe_cache,
      .pfnPciGetPropertiesExt = describe_pci, .pfnGetCommandQueueGroupProperties = describe_groups)
TABLE(zeGetContextProcAddrTable, ze_context_dditable_t, .pfnCreate = create_context,
      .pfnDestroy = DO_NOTHING)
TABLE(zeGetCommandQueueProcAddrTable, ze_command_queue_dditable_t, .pfnCreate = create_queue,
      .pfnExecuteCommandLists = execute, .pfnSynchronize = finish, .pfnDestroy = DO_NOTHING)
TABLE(zeGetCommandListProcAddrTable, ze_command_list_dditable_t, .pfnCreate = create_list,
      .pfnCreateImmediate = create_immediate, .pfnAppendBarrier = barrier,
      .pfnAppendMemoryCopy = copy, .pfnAppendMemoryFill = fill, .pfnAppendLaunchKernel = launch,
      .pfnAppendWriteGlobalTimestamp = timestamp, .pfnClose = DO_NOTHING, .pfnDestroy = DO_NOTHING)
TABLE(zeGetEventPoolProcAddrTable, ze_event_pool_dditable_t, .pfnCreate = create_pool,
      .pfnDestroy = DO_NOTHING)
TABLE(zeGetEventProcAddrTable, ze_event_dditable_t, .pfnCreate = create_event,
      .pfnHostSynchronize = await_event, .pfnHostReset = reset_event, .pfnDestroy = DO_NOTHING)
TABLE(zeGetMemProcAddrTable, ze_mem_dditable_t, .pfnAllocDevice = alloc_device,
      .pfnAllocHost = alloc_host, .pfnFree = free_memory)
TABLE(zeGetModuleProcAddrTable, ze_module_dditable_t, .pfnCreate = create_module,
      .pfnDestroy = DO_NOTHING)
TABLE(zeGetModuleBuildLogProcAddrTable, ze_module_build_log_dditable_t, .pfnGetString = read_log,
      .pfnDestroy = DO_NOTHING)
TABLE(zeGetKernelProcAddrTable, ze_kernel_dditable_t, .pfnCreate = create_kernel,
      .pfnSetGroupSize = set_group, .pfnSetArgumentValue = set_argument, .pfnDestroy = DO_NOTHING)
TABLE(zesGetDeviceProcAddrTable, zes_device_dditable_t, .pfnEnumFrequencyDomains = list_domains)
TABLE(zesGetFrequencyProcAddrTable, zes_frequency_dditable_t, .pfnGetProperties = describe_domain,
      .pfnGetState = read_frequency)
// clang-format on

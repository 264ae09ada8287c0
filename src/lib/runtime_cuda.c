/* CUDA through the driver API, in the primary context, which users' runtime-API code shares. */
#include "lib/cuda_driver.h"
#include "lib/nvml.h"

#include <stdlib.h>
#include <string.h>

enum { LOG_BYTES = 4096 };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration.
#define CUDA_FIELD(name, parameters) unsigned(*name) parameters;
static struct { CUDA_FUNCTIONS(CUDA_FIELD) } cuda;

static struct {
    int device;
    struct CUctx_st *context;
    struct CUstream_st *stream; /* as the benchmark named it; NULL is the default stream */
    bool has_launched;          /* the library has, since the first mark */
    struct CUevent_st *marks[2];
    void *monitor;
} unit;

static bool succeeded(State *state, const char *call, unsigned code, const char *log) {
    if (code == 0)
        return true;
    /* The toolkit's stub library leaves both as they are. */
    const char *name = NULL, *meaning = NULL;
    cuda.cuGetErrorName(code, &name);
    cuda.cuGetErrorString(code, &meaning);
    if (name && meaning)
        bstore_fail(&state->shared, "%s: %s (%s)%s%s", call, name, meaning, *log ? ": " : "", log);
    else
        bstore_fail(&state->shared, "%s: error %u", call, code);
    return false;
}

#define CALL(function, ...) succeeded(state, #function, cuda.function(__VA_ARGS__), "")

static int attribute(unsigned which, int device) {
    int value = 0;
    cuda.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static void describe(State *state, int device, Facts *facts) {
    unsigned char uuid[UUID_BYTES] = {0};
    size_t memory = 0;
    int version = 0;
    if (!CALL(cuDeviceGetName, facts->name, sizeof facts->name, device) ||
        !CALL(cuDeviceGetUuid_v2, (struct CUuuid_st *)uuid, device) ||
        !CALL(cuDeviceTotalMem_v2, &memory, device) || !CALL(cuDriverGetVersion, &version))
        return;
    bstore_format_uuid(facts->uuid, uuid);
    facts->type = "gpu";
    facts->memory_bytes = facts->largest_buffer_bytes = (double)memory;
    facts->fp64 = true;
    facts->is_partition = strstr(facts->name, " MIG ") != NULL;
    snprintf(facts->pci, sizeof facts->pci, "%04x:%02x:%02x.0",
             attribute(DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, device) & 0xffff,
             attribute(DEVICE_ATTRIBUTE_PCI_BUS_ID, device) & 0xff,
             attribute(DEVICE_ATTRIBUTE_PCI_DEVICE_ID, device) & 0xff);
    char release[80] = "";
    bstore_nvml_describe(facts, release, sizeof release);
    snprintf(facts->driver, sizeof facts->driver, "%s%sCUDA %d.%d", release, *release ? ", " : "",
             version / 1000, version % 1000 / 10);
}

static void list(State *state, FactList *found) {
    int count = 0, device = 0;
    if (!bstore_load_library(state, "libcuda.so.1", CUDA_FUNCTIONS(SYMBOL_NAME), &cuda) ||
        !CALL(cuInit, 0) || !CALL(cuDeviceGetCount, &count))
        return;
    for (int i = 0; i < count && CALL(cuDeviceGet, &device, i); i++)
        describe(state, device, bstore_add_facts(found));
}

static Opened open_unit(State *state, size_t index, const Facts *facts) {
    unit.monitor = bstore_nvml_find(facts);
    if (!CALL(cuDeviceGet, &unit.device, (int)index) ||
        !CALL(cuDevicePrimaryCtxRetain, &unit.context, unit.device) ||
        !CALL(cuCtxSetCurrent, unit.context) || !CALL(cuEventCreate, &unit.marks[MARK_BEGIN], 0) ||
        !CALL(cuEventCreate, &unit.marks[MARK_END], 0))
        return (Opened){0};
    return (Opened){unit.context, (size_t)attribute(DEVICE_ATTRIBUTE_L2_CACHE_SIZE, unit.device),
                    true};
}

static void close_unit(void) {
    for (int i = 0; i < 2; i++)
        if (unit.marks[i])
            cuda.cuEventDestroy_v2(unit.marks[i]);
    if (unit.context)
        cuda.cuDevicePrimaryCtxRelease_v2(unit.device);
    memset(&unit, 0, sizeof unit);
}

static void *alloc(State *state, size_t bytes) {
    unsigned long long address = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only carried as a pointer.
    return CALL(cuMemAlloc_v2, &address, bytes) ? (void *)(uintptr_t)address : NULL;
}

static void release(void *buffer) {
    cuda.cuMemFree_v2((uintptr_t)buffer);
}

static void wait_idle(State *state) {
    succeeded(state, "cuCtxSynchronize", cuda.cuCtxSynchronize(), "");
}

/* From pageable memory, the call returns before the last of the data has reached the device. */
static void upload(State *state, void *buffer, size_t offset, const void *from, size_t bytes) {
    if (CALL(cuMemcpyHtoD_v2, (uintptr_t)buffer + offset, from, bytes))
        wait_idle(state);
}

static void download(State *state, void *to, void *buffer, size_t offset, size_t bytes) {
    CALL(cuMemcpyDtoH_v2, to, (uintptr_t)buffer + offset, bytes);
}

static void overwrite(State *state, void *buffer, size_t bytes) {
    CALL(cuMemsetD8_v2, (uintptr_t)buffer, 0, bytes);
}

static void *load(State *state, const void *code, size_t size) {
    /* A copy is aligned as a fatbin must be, and ends with the NUL that PTX needs. */
    char *image = bstore_grow(NULL, size, 1), log[LOG_BYTES] = "";
    memcpy(image, code, size);
    unsigned options[] = {JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes the size in place of a pointer.
    void *values[] = {log, (void *)(sizeof log - 1)};
    struct CUmod_st *module = NULL;
    unsigned result = cuda.cuModuleLoadDataEx(&module, image, 2, options, values);
    free(image);
    return succeeded(state, "cuModuleLoadDataEx", result, log) ? module : NULL;
}

static void unload(void *module) {
    cuda.cuModuleUnload(module);
}

static void *find(State *state, void *module, const char *name) {
    struct CUfunc_st *function = NULL;
    return succeeded(state, "cuModuleGetFunction",
                     cuda.cuModuleGetFunction(&function, module, name), name)
               ? function
               : NULL;
}

static void launch(State *state, const Launch *call) {
    void *arguments[MOST_KERNEL_BUFFERS + 2] = {(void *)&call->n};
    for (unsigned i = 0; i < call->buffer_count; i++)
        arguments[i + 1] = (void *)&call->buffers[i];
    unit.has_launched = true;
    CALL(cuLaunchKernel, call->kernel, call->groups, 1, 1, GROUP_THREADS, 1, 1, 0, NULL, arguments,
         NULL);
}

static void use_queue(UNUSED State *state, void *stream) {
    unit.stream = stream;
}

/* Work on a stream that we were not told of may not hold the last mark back, so it waits for all.
 */
static bool mark(State *state, Mark which) {
    if (which == MARK_END && !unit.stream && !unit.has_launched)
        wait_idle(state);
    unit.has_launched = false;
    return CALL(cuEventRecord, unit.marks[which], unit.stream);
}

static double elapsed(State *state) {
    float milliseconds = 0;
    CALL(cuEventElapsedTime, &milliseconds, unit.marks[MARK_BEGIN], unit.marks[MARK_END]);
    return milliseconds / 1e3;
}

static void read_clocks(Clocks *clocks) {
    if (unit.monitor)
        bstore_nvml_read_clocks(unit.monitor, clocks);
}

const Runtime bstore_cuda_runtime = {
    .name = "cuda",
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
    .launch = launch,
    .use_queue = use_queue,
    .wait = wait_idle,
    .mark = mark,
    .elapsed = elapsed,
    .read_clocks = read_clocks,
};

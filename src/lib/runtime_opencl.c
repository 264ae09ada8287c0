/* OpenCL 1.2 through the ICD loader. Devices are numbered across platforms. */
#include "lib/runtime.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 256 };

/* From cl_khr_device_uuid and cl_khr_pci_bus_info, which older headers lack. */
enum { DEVICE_UUID = 0x106A, DEVICE_PCI_BUS_INFO = 0x410F };

/* NVIDIA's driver gives the size of a GPU's first-level caches where its L2 is wanted. */
static const size_t LEAST_GPU_CACHE = (size_t)64 << 20;

// clang-format off
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                  \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clGetCommandQueueInfo)        \
    X(clReleaseCommandQueue) X(clFinish) X(clFlush) X(clCreateBuffer) X(clReleaseMemObject)        \
    X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueFillBuffer)                          \
    X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram)    \
    X(clCreateKernel) X(clReleaseKernel) X(clSetKernelArg) X(clEnqueueNDRangeKernel)               \
    X(clEnqueueMarkerWithWaitList) X(clGetEventProfilingInfo) X(clReleaseEvent)
// clang-format on

static struct { OPENCL_FUNCTIONS(SYMBOL_FIELD) } cl;

static cl_device_id devices[MOST_DEVICES];

static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue, lent;
    bool lent_is_timed;
    cl_event marks[2];
} unit;

static const ErrorName ERRORS[] = {ERROR_NAME(CL_DEVICE_NOT_AVAILABLE),
                                   ERROR_NAME(CL_COMPILER_NOT_AVAILABLE),
                                   ERROR_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                                   ERROR_NAME(CL_OUT_OF_RESOURCES),
                                   ERROR_NAME(CL_OUT_OF_HOST_MEMORY),
                                   ERROR_NAME(CL_BUILD_PROGRAM_FAILURE),
                                   ERROR_NAME(CL_INVALID_VALUE),
                                   ERROR_NAME(CL_INVALID_COMMAND_QUEUE),
                                   ERROR_NAME(CL_INVALID_KERNEL_NAME),
                                   ERROR_NAME(CL_INVALID_ARG_INDEX),
                                   ERROR_NAME(CL_INVALID_ARG_SIZE),
                                   ERROR_NAME(CL_INVALID_KERNEL_ARGS),
                                   ERROR_NAME(CL_INVALID_WORK_GROUP_SIZE),
                                   ERROR_NAME(CL_INVALID_BUFFER_SIZE),
                                   ERROR_NAME(CL_PLATFORM_NOT_FOUND_KHR),
                                   {0}};

#define CALL(function, ...)                                                                        \
    bstore_call_succeeded(state, #function, cl.function(__VA_ARGS__), ERRORS)

/* For the functions that return what they made, and give their status last. */
#define MAKE(made, function, ...)                                                                  \
    ((made) = cl.function(__VA_ARGS__, &status),                                                   \
     bstore_call_succeeded(state, #function, status, ERRORS))

#define READ(device, name, target)                                                                 \
    (cl.clGetDeviceInfo(device, name, sizeof(target), &(target), NULL) == 0)

static void describe(cl_device_id device, Facts *facts) {
    cl_device_type type = 0;
    cl_device_fp_config doubles = 0;
    cl_ulong memory = 0, largest = 0;
    cl_uint megahertz = 0, pci[4];
    unsigned char uuid[UUID_BYTES];
    (void)READ(device, CL_DEVICE_NAME, facts->name);
    (void)READ(device, CL_DRIVER_VERSION, facts->driver);
    (void)READ(device, CL_DEVICE_TYPE, type);
    facts->type = type & CL_DEVICE_TYPE_GPU   ? "gpu"
                  : type & CL_DEVICE_TYPE_CPU ? "cpu"
                                              : "accelerator";
    facts->fp64 = READ(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles) && doubles;
    if (READ(device, CL_DEVICE_GLOBAL_MEM_SIZE, memory))
        facts->memory_bytes = (double)memory;
    if (READ(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest))
        facts->largest_buffer_bytes = (double)largest;
    if (READ(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz))
        facts->max_core_hz = megahertz * 1e6;
    if (READ(device, DEVICE_UUID, uuid))
        bstore_format_uuid(facts->uuid, uuid);
    if (READ(device, DEVICE_PCI_BUS_INFO, pci))
        snprintf(facts->pci, sizeof facts->pci, "%04x:%02x:%02x.%x", pci[0] & 0xffff, pci[1] & 0xff,
                 pci[2] & 0xff, pci[3] & 0xf);
}

/* DPC++ passes over these two platforms, and gives their devices no number. */
static bool is_outside_sycl(cl_platform_id platform) {
    char name[256] = "";
    cl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strstr(name, "NVIDIA CUDA") || strstr(name, "AMD Accelerated Parallel Processing");
}

static void list(State *state, FactList *found) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (!bstore_load_library(state, "libOpenCL.so.1", OPENCL_FUNCTIONS(SYMBOL_NAME), &cl) ||
        !CALL(clGetPlatformIDs, MOST_PLATFORMS, platforms, &platform_count))
        return;
    for (cl_uint platform = 0; platform < platform_count && platform < MOST_PLATFORMS; platform++) {
        /* A platform without devices answers with an error, which concerns no other. */
        cl_uint count = 0, room = MOST_DEVICES - (cl_uint)found->count;
        if (cl.clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, room, devices + found->count,
                              &count))
            continue;
        for (cl_uint i = 0; i < count && i < room; i++) {
            Facts *facts = bstore_add_facts(found);
            describe(devices[found->count - 1], facts);
            facts->is_outside_sycl = is_outside_sycl(platforms[platform]);
            snprintf(facts->ordinal, sizeof facts->ordinal, "%u:%u", platform, i);
        }
    }
}

static Opened open_unit(State *state, size_t index, const Facts *facts) {
    cl_int status = 0;
    cl_ulong cache = 0;
    unit.device = devices[index];
    if (!MAKE(unit.context, clCreateContext, NULL, 1, &unit.device, NULL, NULL) ||
        !MAKE(unit.queue, clCreateCommandQueue, unit.context, unit.device,
              CL_QUEUE_PROFILING_ENABLE))
        return (Opened){0};
    (void)READ(unit.device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cache);
    bool is_gpu = strcmp(facts->type, "gpu") == 0;
    return (Opened){unit.device, is_gpu && cache < LEAST_GPU_CACHE ? LEAST_GPU_CACHE : cache};
}

static void drop_mark(Mark which) {
    if (unit.marks[which])
        cl.clReleaseEvent(unit.marks[which]);
    unit.marks[which] = NULL;
}

static void close_unit(void) {
    drop_mark(MARK_BEGIN);
    drop_mark(MARK_END);
    if (unit.queue)
        cl.clReleaseCommandQueue(unit.queue);
    if (unit.context)
        cl.clReleaseContext(unit.context);
    memset(&unit, 0, sizeof unit);
}

static void *alloc(State *state, size_t bytes) {
    cl_int status = 0;
    cl_mem buffer = NULL;
    return MAKE(buffer, clCreateBuffer, unit.context, CL_MEM_READ_WRITE, bytes, NULL) ? buffer
                                                                                      : NULL;
}

static void release(void *buffer) {
    cl.clReleaseMemObject(buffer);
}

/* A blocking write may return once the data is staged. */
static void upload(State *state, void *buffer, size_t offset, const void *from, size_t bytes) {
    if (CALL(clEnqueueWriteBuffer, unit.queue, buffer, CL_TRUE, offset, bytes, from, 0, NULL, NULL))
        CALL(clFinish, unit.queue);
}

static void download(State *state, void *to, void *buffer, size_t offset, size_t bytes) {
    CALL(clEnqueueReadBuffer, unit.queue, buffer, CL_TRUE, offset, bytes, to, 0, NULL, NULL);
}

static void overwrite(State *state, void *buffer, size_t bytes) {
    CALL(clEnqueueFillBuffer, unit.queue, buffer, &(cl_uchar){0}, 1, 0, bytes, 0, NULL, NULL);
}

static void fail_with_log(State *state, cl_program program) {
    size_t size = 0;
    cl.clGetProgramBuildInfo(program, unit.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = bstore_grow(NULL, size, 1);
    *log = '\0';
    cl.clGetProgramBuildInfo(program, unit.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    bstore_fail(&state->shared, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE: %s", log);
    free(log);
}

static void *load(State *state, const void *code, size_t size) {
    cl_int status = 0;
    cl_program program = NULL;
    const char *source = code;
    size = strnlen(source, size);
    if (!MAKE(program, clCreateProgramWithSource, unit.context, 1, &source, &size))
        return NULL;
    status = cl.clBuildProgram(program, 1, &unit.device, "-cl-std=CL1.2", NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        fail_with_log(state, program);
    bstore_call_succeeded(state, "clBuildProgram", status, ERRORS);
    return program;
}

static void unload(void *module) {
    cl.clReleaseProgram(module);
}

static void *find(State *state, void *module, const char *name) {
    cl_int status = 0;
    cl_kernel kernel = cl.clCreateKernel(module, name, &status);
    char *call = bstore_format("clCreateKernel(%s)", name);
    bstore_call_succeeded(state, call, status, ERRORS);
    free(call);
    return kernel;
}

static void forget(void *kernel) {
    cl.clReleaseKernel(kernel);
}

/* The size of a group is left to the driver, which knows what the kernel allows. */
static void launch(State *state, const Launch *call) {
    size_t threads = (size_t)call->groups * GROUP_THREADS;
    bool is_set = CALL(clSetKernelArg, call->kernel, 0, sizeof call->n, &call->n);
    for (unsigned i = 0; is_set && i < call->buffer_count; i++)
        is_set = CALL(clSetKernelArg, call->kernel, i + 1, sizeof(cl_mem), &call->buffers[i]);
    if (is_set)
        CALL(clEnqueueNDRangeKernel, unit.queue, call->kernel, 1, NULL, &threads, NULL, 0, NULL,
             NULL);
}

static void use_queue(State *state, void *queue) {
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    unit.lent = queue;
    if (!queue ||
        !CALL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) ||
        !CALL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
              NULL))
        return;
    unit.lent_is_timed = properties & CL_QUEUE_PROFILING_ENABLE;
    if (device != unit.device)
        bstore_fail(&state->shared, "its queue is on another device than the one being measured; "
                                    "create it on bstore_device_handle()");
}

static void wait_idle(State *state) {
    if (CALL(clFinish, unit.queue) && unit.lent)
        CALL(clFinish, unit.lent);
}

/* The flush keeps a driver that batches commands from holding the first mark back. */
static bool mark(State *state, Mark which) {
    cl_command_queue queue = unit.lent ? unit.lent : unit.queue;
    drop_mark(which);
    return (!unit.lent || unit.lent_is_timed) &&
           CALL(clEnqueueMarkerWithWaitList, queue, 0, NULL, &unit.marks[which]) &&
           CALL(clFlush, queue);
}

static double elapsed(State *state) {
    cl_ulong times[2] = {0};
    for (int i = 0; i < 2; i++)
        CALL(clGetEventProfilingInfo, unit.marks[i], CL_PROFILING_COMMAND_END, sizeof *times,
             &times[i], NULL);
    return times[MARK_END] > times[MARK_BEGIN] ? (double)(times[MARK_END] - times[MARK_BEGIN]) / 1e9
                                               : 0;
}

const Runtime bstore_opencl_runtime = {
    .name = "opencl",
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
};

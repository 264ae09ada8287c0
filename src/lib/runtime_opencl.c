/* The OpenCL back end, on OpenCL 1.2 through the ICD loader. The devices of all platforms are
 * numbered in one sequence. */
#include "lib/driver.h"
#include "lib/runtime.h"
#include "lib/util.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 256 };

/* From cl_khr_device_uuid and cl_khr_pci_bus_info, which older headers lack. */
enum { DEVICE_UUID = 0x106A, DEVICE_PCI_BUS_INFO = 0x410F };

/* A GPU's cache is taken to be at least this large, because NVIDIA's driver reports the size of the
 * first-level caches and not that of the L2. */
static const size_t MIN_GPU_CACHE_BYTES = (size_t)64 << 20;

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

/* The handles of the devices, in the order of list_devices(). */
static cl_device_id devices[MAX_DEVICES];

/* The open device. */
static struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue, user_queue;
    bool user_queue_is_profiled;
    cl_event timestamps[2];
} current;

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

#define CALL(function, ...) bstore_call_succeeded(cell, #function, cl.function(__VA_ARGS__), ERRORS)

/* Like CALL, for a function that returns a new object and gives its status through its last
 * argument. It needs a local variable `status`. */
#define CREATE(object, function, ...)                                                              \
    ((object) = cl.function(__VA_ARGS__, &status),                                                 \
     bstore_call_succeeded(cell, #function, status, ERRORS))

/* Reads a property of the device into the variable `target`, and tells whether that succeeded. */
#define GET_INFO(device, name, target)                                                             \
    (cl.clGetDeviceInfo(device, name, sizeof(target), &(target), NULL) == 0)

static void read_device_info(cl_device_id device, DeviceInfo *info) {
    cl_device_type type = 0;
    cl_device_fp_config doubles = 0;
    cl_ulong memory = 0, largest = 0;
    cl_uint megahertz = 0, compute_units = 0, pci[4];
    unsigned char uuid[UUID_BYTES];
    (void)GET_INFO(device, CL_DEVICE_NAME, info->name);
    (void)GET_INFO(device, CL_DRIVER_VERSION, info->driver);
    (void)GET_INFO(device, CL_DEVICE_TYPE, type);
    info->type = type & CL_DEVICE_TYPE_GPU   ? "gpu"
                 : type & CL_DEVICE_TYPE_CPU ? "cpu"
                                             : "accelerator";
    info->fp64 = GET_INFO(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles) && doubles;
    if (GET_INFO(device, CL_DEVICE_GLOBAL_MEM_SIZE, memory))
        info->memory_bytes = (double)memory;
    if (GET_INFO(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest))
        info->largest_buffer_bytes = (double)largest;
    if (GET_INFO(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz))
        info->max_core_hz = megahertz * 1e6;
    if (GET_INFO(device, CL_DEVICE_MAX_COMPUTE_UNITS, compute_units))
        info->compute_units = compute_units;
    if (GET_INFO(device, DEVICE_UUID, uuid))
        bstore_format_uuid(info->uuid, uuid);
    if (GET_INFO(device, DEVICE_PCI_BUS_INFO, pci))
        snprintf(info->pci, sizeof info->pci, "%04x:%02x:%02x.%x", pci[0] & 0xffff, pci[1] & 0xff,
                 pci[2] & 0xff, pci[3] & 0xf);
}

/* DPC++ ignores these two platforms, and leaves their devices out when it numbers the others. */
static bool is_outside_sycl(cl_platform_id platform) {
    char name[256] = "";
    cl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strstr(name, "NVIDIA CUDA") || strstr(name, "AMD Accelerated Parallel Processing");
}

static void list_devices(CellState *cell, DeviceInfoList *found) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (!bstore_load_library(cell, (const char *[]){"libOpenCL.so.1", NULL},
                             OPENCL_FUNCTIONS(SYMBOL_NAME), &cl) ||
        !CALL(clGetPlatformIDs, MAX_PLATFORMS, platforms, &platform_count))
        return;
    for (cl_uint platform = 0; platform < platform_count && platform < MAX_PLATFORMS; platform++) {
        /* A platform without devices returns an error. The other platforms are still listed. */
        cl_uint count = 0, room = MAX_DEVICES - (cl_uint)found->count;
        if (cl.clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, room, devices + found->count,
                              &count))
            continue;
        for (cl_uint i = 0; i < count && i < room; i++) {
            DeviceInfo *info = bstore_add_device_info(found);
            read_device_info(devices[found->count - 1], info);
            info->is_outside_sycl = is_outside_sycl(platforms[platform]);
            snprintf(info->ordinal, sizeof info->ordinal, "%u:%u", platform, i);
        }
    }
}

static OpenedDevice open_device(CellState *cell, size_t index, const DeviceInfo *info) {
    cl_int status = 0;
    cl_ulong cache = 0;
    current.device = devices[index];
    if (!CREATE(current.context, clCreateContext, NULL, 1, &current.device, NULL, NULL) ||
        !CREATE(current.queue, clCreateCommandQueue, current.context, current.device,
                CL_QUEUE_PROFILING_ENABLE))
        return (OpenedDevice){0};
    (void)GET_INFO(current.device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cache);
    bool is_gpu = strcmp(info->type, "gpu") == 0;
    if (is_gpu && cache < MIN_GPU_CACHE_BYTES)
        cache = MIN_GPU_CACHE_BYTES;
    return (OpenedDevice){.handle = current.device, .cache_bytes = cache};
}

static void release_timestamp(Timestamp which) {
    if (current.timestamps[which])
        cl.clReleaseEvent(current.timestamps[which]);
    current.timestamps[which] = NULL;
}

static void close_device(void) {
    release_timestamp(TIMESTAMP_BEGIN);
    release_timestamp(TIMESTAMP_END);
    if (current.queue)
        cl.clReleaseCommandQueue(current.queue);
    if (current.context)
        cl.clReleaseContext(current.context);
    memset(&current, 0, sizeof current);
}

static void *alloc_buffer(CellState *cell, size_t bytes) {
    cl_int status = 0;
    cl_mem buffer = NULL;
    if (!CREATE(buffer, clCreateBuffer, current.context, CL_MEM_READ_WRITE, bytes, NULL))
        return NULL;
    return buffer;
}

static void free_buffer(void *buffer) {
    cl.clReleaseMemObject(buffer);
}

/* Even a blocking write may return before the data has reached the device, so this waits. */
static void upload(CellState *cell, void *buffer, size_t offset, const void *from, size_t bytes) {
    if (CALL(clEnqueueWriteBuffer, current.queue, buffer, CL_TRUE, offset, bytes, from, 0, NULL,
             NULL))
        CALL(clFinish, current.queue);
}

static void download(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes) {
    CALL(clEnqueueReadBuffer, current.queue, buffer, CL_TRUE, offset, bytes, to, 0, NULL, NULL);
}

static void overwrite(CellState *cell, void *buffer, size_t bytes) {
    CALL(clEnqueueFillBuffer, current.queue, buffer, &(cl_uchar){0}, 1, 0, bytes, 0, NULL, NULL);
}

static void fail_with_log(CellState *cell, cl_program program) {
    size_t size = 0;
    cl.clGetProgramBuildInfo(program, current.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = bstore_grow(NULL, size, 1);
    *log = '\0';
    cl.clGetProgramBuildInfo(program, current.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    bstore_fail(&cell->base, "clBuildProgram: CL_BUILD_PROGRAM_FAILURE: %s", log);
    free(log);
}

static void *load_module(CellState *cell, const void *code, size_t size) {
    cl_int status = 0;
    cl_program program = NULL;
    const char *source = code;
    size = strnlen(source, size);
    if (!CREATE(program, clCreateProgramWithSource, current.context, 1, &source, &size))
        return NULL;
    status = cl.clBuildProgram(program, 1, &current.device, "-cl-std=CL1.2", NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        fail_with_log(cell, program);
    bstore_call_succeeded(cell, "clBuildProgram", status, ERRORS);
    return program;
}

static void unload_module(void *module) {
    cl.clReleaseProgram(module);
}

static void *find_kernel(CellState *cell, void *module, const char *name) {
    cl_int status = 0;
    cl_kernel kernel = cl.clCreateKernel(module, name, &status);
    char *call = bstore_format("clCreateKernel(%s)", name);
    bstore_call_succeeded(cell, call, status, ERRORS);
    free(call);
    return kernel;
}

static void free_kernel(void *kernel) {
    cl.clReleaseKernel(kernel);
}

/* The size of a group is left to the driver, which knows what the kernel allows. */
static void launch(CellState *cell, const KernelLaunch *call) {
    size_t threads = (size_t)call->groups * GROUP_THREADS;
    bool is_set = CALL(clSetKernelArg, call->kernel, 0, sizeof call->n, &call->n);
    for (unsigned i = 0; is_set && i < call->buffer_count; i++)
        is_set = CALL(clSetKernelArg, call->kernel, i + 1, sizeof(cl_mem), &call->buffers[i]);
    if (is_set)
        CALL(clEnqueueNDRangeKernel, current.queue, call->kernel, 1, NULL, &threads, NULL, 0, NULL,
             NULL);
}

static void use_queue(CellState *cell, void *queue) {
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    current.user_queue = queue;
    if (!queue ||
        !CALL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) ||
        !CALL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
              NULL))
        return;
    current.user_queue_is_profiled = properties & CL_QUEUE_PROFILING_ENABLE;
    if (device != current.device)
        bstore_fail(&cell->base, "its queue is on another device than the one being measured; "
                                 "create it on bstore_device_handle()");
}

static void wait_idle(CellState *cell) {
    if (CALL(clFinish, current.queue) && current.user_queue)
        CALL(clFinish, current.user_queue);
}

/* The flush makes a driver that batches commands submit the marker at once. */
static bool record_timestamp(CellState *cell, Timestamp which) {
    cl_command_queue queue = current.user_queue ? current.user_queue : current.queue;
    release_timestamp(which);
    if (current.user_queue && !current.user_queue_is_profiled)
        return false;
    return CALL(clEnqueueMarkerWithWaitList, queue, 0, NULL, &current.timestamps[which]) &&
           CALL(clFlush, queue);
}

static double elapsed_seconds(CellState *cell) {
    cl_ulong times[2] = {0};
    for (int i = 0; i < 2; i++)
        CALL(clGetEventProfilingInfo, current.timestamps[i], CL_PROFILING_COMMAND_END,
             sizeof *times, &times[i], NULL);
    cl_ulong begin = times[TIMESTAMP_BEGIN], end = times[TIMESTAMP_END];
    return end > begin ? (double)(end - begin) / 1e9 : 0;
}

HIDDEN const Runtime bstore_opencl_runtime = {
    .name = "opencl",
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
};

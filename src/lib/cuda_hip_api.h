/* Declares the parts of CUDA's driver API and of HIP that libbstore calls, so that it builds
 * without either toolkit. tests/doubles/cuda_abi.c and hip_abi.c check these declarations against
 * the real headers.
 *
 * The names are those of the libraries' symbols, and CUDA's version suffixes matter: plain
 * cuMemAlloc is the 32-bit function, and cuCtxSynchronize_v2 takes an argument. Each function
 * returns an error code, which is an unsigned number, and 0 for success. */
#pragma once

#include <stddef.h>

/* All of these are passed as a pointer is. The checks put the vendor's own types in their place. */
#ifndef HAS_VENDOR_TYPES
typedef void *GpuAddress, *GpuContext, *GpuEvent, *GpuFunction, *GpuModule, *GpuStream, *GpuUuid;
typedef const void *HostSource;
#endif

/* The functions that differ only in name. Each row has our name, CUDA's, HIP's and the parameters.
 */
#define SHARED_FUNCTIONS(X)                                                                        \
    X(init, cuInit, hipInit, (unsigned))                                                           \
    X(device_count, cuDeviceGetCount, hipGetDeviceCount, (int *))                                  \
    X(device_get, cuDeviceGet, hipDeviceGet, (int *, int))                                         \
    X(device_name, cuDeviceGetName, hipDeviceGetName, (char *, int, int))                          \
    X(device_uuid, cuDeviceGetUuid_v2, hipDeviceGetUuid, (GpuUuid, int))                           \
    X(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, (int *, unsigned, int))       \
    X(device_memory, cuDeviceTotalMem_v2, hipDeviceTotalMem, (size_t *, int))                      \
    X(version, cuDriverGetVersion, hipRuntimeGetVersion, (int *))                                  \
    X(synchronize, cuCtxSynchronize, hipDeviceSynchronize, (void))                                 \
    X(alloc, cuMemAlloc_v2, hipMalloc, (GpuAddress *, size_t))                                     \
    X(release, cuMemFree_v2, hipFree, (GpuAddress))                                                \
    X(upload, cuMemcpyHtoD_v2, hipMemcpyHtoD, (GpuAddress, HostSource, size_t))                    \
    X(download, cuMemcpyDtoH_v2, hipMemcpyDtoH, (void *, GpuAddress, size_t))                      \
    X(fill, cuMemsetD8_v2, hipMemsetD8, (GpuAddress, unsigned char, size_t))                       \
    X(module_load, cuModuleLoadDataEx, hipModuleLoadDataEx,                                        \
      (GpuModule *, const void *, unsigned, unsigned *, void **))                                  \
    X(module_unload, cuModuleUnload, hipModuleUnload, (GpuModule))                                 \
    X(module_function, cuModuleGetFunction, hipModuleGetFunction,                                  \
      (GpuFunction *, GpuModule, const char *))                                                    \
    X(launch, cuLaunchKernel, hipModuleLaunchKernel,                                               \
      (GpuFunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
       GpuStream, void **, void **))                                                               \
    X(event_create, cuEventCreate, hipEventCreateWithFlags, (GpuEvent *, unsigned))                \
    X(event_destroy, cuEventDestroy_v2, hipEventDestroy, (GpuEvent))                               \
    X(event_record, cuEventRecord, hipEventRecord, (GpuEvent, GpuStream))                          \
    X(event_elapsed, cuEventElapsedTime, hipEventElapsedTime, (float *, GpuEvent, GpuEvent))

/* The others. Each row has the name, the type of the result and the parameters. */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuGetErrorName, unsigned, (unsigned, const char **))                                         \
    X(cuGetErrorString, unsigned, (unsigned, const char **))                                       \
    X(cuDevicePrimaryCtxRetain, unsigned, (GpuContext *, int))                                     \
    X(cuDevicePrimaryCtxRelease_v2, unsigned, (int))                                               \
    X(cuCtxSetCurrent, unsigned, (GpuContext))

#define HIP_FUNCTIONS(X)                                                                           \
    X(hipGetErrorName, const char *, (unsigned))                                                   \
    X(hipGetErrorString, const char *, (unsigned))                                                 \
    X(hipGetLastError, unsigned, (void))                                                           \
    X(hipDeviceGetPCIBusId, unsigned, (char *, int, int))                                          \
    X(hipSetDevice, unsigned, (int))

/* Each row has our name, the vendor's and the value. */
#define CUDA_CONSTANTS(X)                                                                          \
    X(CUDA_PCI_BUS, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                            \
    X(CUDA_PCI_DEVICE, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                                      \
    X(CUDA_PCI_DOMAIN, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                                      \
    X(CUDA_L2_BYTES, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                        \
    X(CUDA_COMPUTE_UNITS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                            \
    X(CUDA_LOG, CU_JIT_ERROR_LOG_BUFFER, 5)                                                        \
    X(CUDA_LOG_BYTES, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                       \
    X(CUDA_NOT_READY, CUDA_ERROR_NOT_READY, 600)

#define HIP_CONSTANTS(X)                                                                           \
    X(HIP_HAS_ECC, hipDeviceAttributeEccEnabled, 0)                                                \
    X(HIP_CORE_KILOHERTZ, hipDeviceAttributeClockRate, 5)                                          \
    X(HIP_L2_BYTES, hipDeviceAttributeL2CacheSize, 19)                                             \
    X(HIP_MEMORY_KILOHERTZ, hipDeviceAttributeMemoryClockRate, 60)                                 \
    X(HIP_COMPUTE_UNITS, hipDeviceAttributeMultiprocessorCount, 63)                                \
    X(HIP_NOT_READY, hipErrorNotReady, 600)

#define ENUMERATOR(name, vendor_name, value) name = (value),
enum { CUDA_CONSTANTS(ENUMERATOR) HIP_CONSTANTS(ENUMERATOR) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments form a declaration.
#define FUNCTION_FIELD(name, result, parameters) result(*name) parameters;

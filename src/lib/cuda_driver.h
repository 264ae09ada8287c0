/* Declares the part of the CUDA driver API that libbstore calls, so that it builds without the
 * CUDA toolkit. tests/doubles/cuda_abi.c checks these declarations against <cuda.h>.
 *
 * The names are those of the library's symbols, and their version suffixes matter: plain
 * cuMemAlloc is the 32-bit function, and cuCtxSynchronize_v2 takes an argument. */
#pragma once

#include <stddef.h>

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;
struct CUuuid_st;

/* Each returns a CUresult, which is an unsigned number. */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, (unsigned))                                                                          \
    X(cuGetErrorName, (unsigned, const char **))                                                   \
    X(cuGetErrorString, (unsigned, const char **))                                                 \
    X(cuDriverGetVersion, (int *))                                                                 \
    X(cuDeviceGetCount, (int *))                                                                   \
    X(cuDeviceGet, (int *, int))                                                                   \
    X(cuDeviceGetName, (char *, int, int))                                                         \
    X(cuDeviceGetUuid_v2, (struct CUuuid_st *, int))                                               \
    X(cuDeviceGetAttribute, (int *, unsigned, int))                                                \
    X(cuDeviceTotalMem_v2, (size_t *, int))                                                        \
    X(cuDevicePrimaryCtxRetain, (struct CUctx_st **, int))                                         \
    X(cuDevicePrimaryCtxRelease_v2, (int))                                                         \
    X(cuCtxSetCurrent, (struct CUctx_st *))                                                        \
    X(cuCtxSynchronize, (void))                                                                    \
    X(cuMemAlloc_v2, (unsigned long long *, size_t))                                               \
    X(cuMemFree_v2, (unsigned long long))                                                          \
    X(cuMemcpyHtoD_v2, (unsigned long long, const void *, size_t))                                 \
    X(cuMemcpyDtoH_v2, (void *, unsigned long long, size_t))                                       \
    X(cuMemsetD8_v2, (unsigned long long, unsigned char, size_t))                                  \
    X(cuModuleLoadDataEx, (struct CUmod_st **, const void *, unsigned, unsigned *, void **))       \
    X(cuModuleUnload, (struct CUmod_st *))                                                         \
    X(cuModuleGetFunction, (struct CUfunc_st **, struct CUmod_st *, const char *))                 \
    X(cuLaunchKernel, (struct CUfunc_st *, unsigned, unsigned, unsigned, unsigned, unsigned,       \
                       unsigned, unsigned, struct CUstream_st *, void **, void **))                \
    X(cuEventCreate, (struct CUevent_st **, unsigned))                                             \
    X(cuEventDestroy_v2, (struct CUevent_st *))                                                    \
    X(cuEventRecord, (struct CUevent_st *, struct CUstream_st *))                                  \
    X(cuEventElapsedTime, (float *, struct CUevent_st *, struct CUevent_st *))

/* In <cuda.h>, these names start with CU_. */
#define CUDA_CONSTANTS(X)                                                                          \
    X(DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                                             \
    X(DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                                                          \
    X(DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                          \
    X(DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                                                          \
    X(JIT_ERROR_LOG_BUFFER, 5)                                                                     \
    X(JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

#define CUDA_ENUMERATOR(name, value) name = (value),
enum { CUDA_CONSTANTS(CUDA_ENUMERATOR) };

/* Compiles only while libbstore's declarations of HIP agree with ROCm's. */
#if __has_include(<hip/hip_runtime_api.h>)
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier): HIP asks for it.
#include <hip/hip_runtime_api.h>

#define HAS_VENDOR_TYPES
typedef hipDeviceptr_t GpuAddress;
typedef hipEvent_t GpuEvent;
typedef hipFunction_t GpuFunction;
typedef hipModule_t GpuModule;
typedef hipStream_t GpuStream;
typedef hipUUID *GpuUuid;
#if HIP_VERSION_MAJOR < 7
typedef void *HostSource;
#else
typedef const void *HostSource;
#endif
#include "lib/cuda_hip_api.h"

#include "same_abi.h"

_Static_assert(sizeof(hipUUID) == 16, "the size of a UUID");
#define SAME_SHARED(name, cuda_name, hip_name, parameters)                                         \
    SAME_FUNCTION(hip_name, unsigned, parameters)
SHARED_FUNCTIONS(SAME_SHARED)
HIP_FUNCTIONS(SAME_FUNCTION)
HIP_CONSTANTS(SAME_CONSTANT)
#endif

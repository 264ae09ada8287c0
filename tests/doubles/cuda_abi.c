/* Compiles only while libbstore's declarations of the CUDA driver API agree with the toolkit's. */
#if __has_include(<cuda.h>)
#include <cuda.h>

#define HAS_VENDOR_TYPES
typedef CUdeviceptr GpuAddress;
typedef CUcontext GpuContext;
typedef CUevent GpuEvent;
typedef CUfunction GpuFunction;
typedef CUmodule GpuModule;
typedef CUstream GpuStream;
typedef CUuuid *GpuUuid;
typedef const void *HostSource;
#include "lib/cuda_hip_api.h"

#include "same_abi.h"

_Static_assert(sizeof(GpuAddress) == sizeof(void *) && sizeof(CUuuid) == 16, "sizes");
#define SAME_SHARED(name, cuda_name, hip_name, parameters)                                         \
    SAME_FUNCTION(cuda_name, unsigned, parameters)
SHARED_FUNCTIONS(SAME_SHARED)
CUDA_FUNCTIONS(SAME_FUNCTION)
CUDA_CONSTANTS(SAME_CONSTANT)
#endif

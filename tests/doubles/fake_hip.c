/* A double of libamdhip64.so.6, on the simulated cards of the double of CUDA. As in ROCm 6, each
 * call overwrites the last error. FAKE_HIP_CARDS lists the cards as FAKE_CUDA_CARDS does, and one
 * with "Radeon" in its name has no UUID. */
#include "fake_cuda.c" // NOLINT(bugprone-suspicious-include): it needs the state of the cards.

enum { INVALID_CONFIGURATION = 9 };

static unsigned last_error;

/* Stands for a <<<>>> launch with too many threads. */
void refuse_hip_launch(void) {
    last_error = INVALID_CONFIGURATION;
}

unsigned hipGetLastError(void) {
    unsigned error = last_error;
    last_error = 0;
    return error;
}

const char *hipGetErrorName(unsigned code) {
    return code == INVALID_CONFIGURATION ? "hipErrorInvalidConfiguration"
           : code == OUT_OF_MEMORY       ? "hipErrorOutOfMemory"
           : code == NO_DEVICE           ? "hipErrorNoDevice"
           : code == NOT_FOUND           ? "hipErrorNotFound"
                                         : "hipErrorInvalidImage";
}

const char *hipGetErrorString(unsigned code) {
    return code == OUT_OF_MEMORY ? "out of memory" : hipGetErrorName(code);
}

unsigned hipInit(unsigned flags) {
    const char *own = getenv("HIP_VISIBLE_DEVICES");
    read_cards("FAKE_HIP_CARDS");
    apply_mask(getenv("ROCR_VISIBLE_DEVICES"));
    apply_mask(own ? own : getenv("CUDA_VISIBLE_DEVICES"));
    return count > 0 ? 0 : NO_DEVICE;
}

unsigned hipRuntimeGetVersion(int *version) {
    *version = 60342134;
    return 0;
}

unsigned hipDeviceGetUuid(char *uuid, int device) {
    char text[17] = "XX";
    if (!strstr(cards[device].name, "Radeon"))
        snprintf(text, sizeof text, "%02x0000000000abcd",
                 (unsigned char)(0xff - cards[device].bus));
    memcpy(uuid, text, 16);
    return 0;
}

unsigned hipDeviceGetPCIBusId(char *text, int size, int device) {
    snprintf(text, (size_t)size, "f00d:%02x:00.0", cards[device].bus);
    return 0;
}

unsigned hipDeviceGetAttribute(int *value, unsigned which, int device) {
    static const int VALUES[64] = {
        [0] = 1, [5] = 2100000, [19] = 4 << 20, [60] = 1300000, [63] = 304};
    *value = which < 64 ? VALUES[which] : 0;
    return 0;
}

unsigned hipSetDevice(int device) {
    return cuCtxSetCurrent(&cards[device]);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists.
#define AS_CUDA(name, cuda_name, parameters, arguments)                                            \
    unsigned name parameters {                                                                     \
        return last_error = cuda_name arguments;                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
AS_CUDA(hipGetDeviceCount, cuDeviceGetCount, (int *a), (a))
AS_CUDA(hipDeviceGet, cuDeviceGet, (int *a, int b), (a, b))
AS_CUDA(hipDeviceGetName, cuDeviceGetName, (char *a, int b, int c), (a, b, c))
AS_CUDA(hipDeviceTotalMem, cuDeviceTotalMem_v2, (size_t *a, int b), (a, b))
AS_CUDA(hipDeviceSynchronize, cuCtxSynchronize, (void), ())
AS_CUDA(hipMalloc, cuMemAlloc_v2, (void *a, size_t b), (a, b))
AS_CUDA(hipFree, cuMemFree_v2, (void *a), (a))
AS_CUDA(hipMemcpyHtoD, cuMemcpyHtoD_v2, (void *a, void *b, size_t c), (a, b, c))
AS_CUDA(hipMemcpyDtoH, cuMemcpyDtoH_v2, (void *a, void *b, size_t c), (a, b, c))
AS_CUDA(hipMemsetD8, cuMemsetD8_v2, (void *a, unsigned char b, size_t c), (a, b, c))
AS_CUDA(hipModuleLoadDataEx, cuModuleLoadDataEx, (void *a, void *b, unsigned c, void *d, void *e),
        (a, b, c, d, e))
AS_CUDA(hipModuleUnload, cuModuleUnload, (void *a), (a))
AS_CUDA(hipModuleGetFunction, cuModuleGetFunction, (void *a, void *b, const char *c), (a, b, c))
AS_CUDA(hipModuleLaunchKernel, cuLaunchKernel,
        (void *a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f, unsigned g, unsigned h,
         void *i, void *j, void *k),
        (a, b, c, d, e, f, g, h, i, j, k))
AS_CUDA(hipEventCreateWithFlags, cuEventCreate, (void *a, unsigned b), (a, b))
AS_CUDA(hipEventDestroy, cuEventDestroy_v2, (void *a), (a))
AS_CUDA(hipEventRecord, cuEventRecord, (void *a, void *b), (a, b))
AS_CUDA(hipEventElapsedTime, cuEventElapsedTime, (float *a, void *b, void *c), (a, b, c))
// clang-format on

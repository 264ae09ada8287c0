// A launch that the runtime refuses, which bstore must report without being asked. It is for both
// nvcc and hipcc.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <bstore.h>

static __global__ void nothing() {}

static void too_many_threads(bstore_state *state) {
    while (bstore_keep_running(state))
        nothing<<<1, 4096>>>();
}

int main(int argc, char **argv) {
    bstore_backends(bstore_add("refused", too_many_threads), "cuda", "hip");
    return bstore_main(argc, argv);
}

// Your own CUDA runtime code under bstore. The line that declares the back end is all that it takes:
// the library waits for every stream.
//
//     nvcc -O2 -I"$BSTORE_INCLUDEDIR" cuda.cu -L"$BSTORE_LIBDIR" -lbstore -o cuda
#include "scale.cuh"

#include <bstore.h>

static void scale_on_device(bstore_state *state) {
    size_t n = bstore_int(state, "n");
    float *values = nullptr;
    cudaError_t status = cudaMalloc(&values, n * sizeof *values);
    if (status != cudaSuccess)
        bstore_fail(state, "cudaMalloc: %s", cudaGetErrorString(status));
    cudaMemset(values, 0, n * sizeof *values);

    while (bstore_keep_running(state))
        start_scale(values, n);

    float last = 0;
    cudaMemcpy(&last, values + n - 1, sizeof last, cudaMemcpyDeviceToHost);
    bstore_check(state, last == 1, "the last value is %g, not 1", last);
    cudaFree(values);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("scale", scale_on_device);
    bstore_backends(benchmark, "cuda");
    bstore_size_axis(benchmark, "n", "1048576", "268435456");
    return bstore_main(argc, argv);
}

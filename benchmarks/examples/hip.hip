// Your own HIP code under bstore. The line that declares the back end is all that it takes: the
// library waits for every stream.
//
//     hipcc -O2 -I"$BSTORE_INCLUDEDIR" hip.hip -L"$BSTORE_LIBDIR" -lbstore -o hip
#include <hip/hip_runtime.h>

#include "scale.cuh"

#include <bstore.h>

static void scale_on_device(bstore_state *state) {
    size_t n = bstore_int(state, "n");
    float *values = nullptr;
    hipError_t status = hipMalloc(&values, n * sizeof *values);
    if (status == hipSuccess)
        status = hipMemset(values, 0, n * sizeof *values);
    if (status != hipSuccess)
        bstore_fail(state, "no buffer: %s", hipGetErrorString(status));

    while (bstore_keep_running(state))
        start_scale(values, n);

    float last = 0;
    status = hipMemcpy(&last, values + n - 1, sizeof last, hipMemcpyDeviceToHost);
    bstore_check(state, status == hipSuccess && last == 1, "the last value is %g, not 1", last);
    (void)hipFree(values);
}

static void describe(bstore_state *state) {
    double n = bstore_double(state, "n");
    bstore_cell_memory(state, n * sizeof(float));
    bstore_cell_bytes(state, 2 * n * sizeof(float));
    bstore_cell_flops(state, 2 * n);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("scale", scale_on_device);
    bstore_backends(benchmark, "hip");
    bstore_size_axis(benchmark, "n", "2^20", "2^28");
    bstore_cells(benchmark, describe);
    return bstore_main(argc, argv);
}

// Your own SYCL code under bstore. bstore sets ONEAPI_DEVICE_SELECTOR, so the default queue is on the
// device that is being measured, and bstore_wait_with() has the library wait for that queue.
//
//     icpx -fsycl -O2 -I"$BSTORE_INCLUDEDIR" sycl.cpp -L"$BSTORE_LIBDIR" -lbstore -o sycl
#include <bstore.h>
#include <sycl/sycl.hpp>

static void wait_for(void *queue) {
    static_cast<sycl::queue *>(queue)->wait_and_throw();
}

static void scale(bstore_state *state, sycl::queue &queue) {
    size_t n = bstore_int(state, "n");
    float *values = sycl::malloc_device<float>(n, queue);
    if (!values) {
        bstore_fail(state, "the device has no room for %zu floats", n);
        return;
    }
    queue.fill(values, 0.0F, n);

    bstore_wait_with(state, wait_for, &queue);
    while (bstore_keep_running(state))
        queue.parallel_for(n, [=](sycl::id<1> i) { values[i] = 0.5F * values[i] + 1; });

    float last = 0;
    queue.copy(values + n - 1, &last, 1).wait();
    bstore_check(state, last == 1, "the last value is %g, not 1", last);
    sycl::free(values, queue);
}

// SYCL reports a missing device or a refused launch by an exception.
static void scale_on_device(bstore_state *state) {
    try {
        sycl::queue queue{sycl::property::queue::in_order()};
        scale(state, queue);
    } catch (const sycl::exception &error) {
        bstore_fail(state, "%s", error.what());
    }
}

static void describe(bstore_state *state) {
    double n = bstore_double(state, "n");
    bstore_cell_memory(state, n * sizeof(float));
    bstore_cell_bytes(state, 2 * n * sizeof(float));
    bstore_cell_flops(state, 2 * n);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("scale", scale_on_device);
    bstore_backends(benchmark, "level_zero", "opencl");
    bstore_size_axis(benchmark, "n", "2^16", "2^26");
    bstore_cells(benchmark, describe);
    return bstore_main(argc, argv);
}

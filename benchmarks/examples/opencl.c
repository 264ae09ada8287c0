/* Your own OpenCL queue under bstore: make it on bstore_device_handle(), and name it with
 * bstore_use_queue(). With profiling enabled, it gives device time too.
 *
 *     cc -O2 -I"$BSTORE_INCLUDEDIR" opencl.c -L"$BSTORE_LIBDIR" -lbstore -lOpenCL -lm -o opencl */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <bstore.h>

static void fill(bstore_state *state) {
    size_t bytes = (size_t)bstore_int(state, "mib") << 20;
    cl_int status = 0, pattern = 7, last = 0;
    cl_device_id device = bstore_device_handle(state);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status != CL_SUCCESS)
        bstore_fail(state, "clCreateBuffer: error %d", status);

    bstore_use_queue(state, queue);
    while (bstore_keep_running(state))
        clEnqueueFillBuffer(queue, buffer, &pattern, sizeof pattern, 0, bytes, 0, NULL, NULL);

    clEnqueueReadBuffer(queue, buffer, CL_TRUE, bytes - sizeof last, sizeof last, &last, 0, NULL,
                        NULL);
    bstore_check(state, last == pattern, "the last value is %d, not %d", last, pattern);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("fill", fill);
    bstore_backends(benchmark, "opencl");
    bstore_size_axis(benchmark, "mib", "1", "128");
    return bstore_main(argc, argv);
}

/* What a device costs apart from arithmetic: launches, copies and its own memory. */
#include "suite.h"

#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096, MIB = 1 << 20 };

static void launch(bstore_state *state) {
    int64_t batch = bstore_int(state, "batch");
    bool copies = bstore_is(state, "mode", "host_to_device");
    char message[MESSAGE_BYTES], echo[MESSAGE_BYTES] = {0};
    memset(message, 'm', sizeof message);
    bstore_buffer *buffer = bstore_alloc(state, sizeof message);
    bstore_kernel *kernel = find_single_kernel(state, "nothing");
    while (bstore_keep_running(state)) {
        for (int64_t i = 0; i < batch; i++) {
            if (copies)
                bstore_upload(state, buffer, 0, message, sizeof message);
            bstore_launch(state, kernel, 1, 0, buffer);
        }
        bstore_wait(state);
    }
    if (copies) {
        bstore_download(state, echo, buffer, 0, sizeof echo);
        bstore_check(state, memcmp(message, echo, sizeof echo) == 0, "the copy did not arrive");
    }
}

static void describe_launch(bstore_state *state) {
    bstore_cell_work(state, bstore_double(state, "batch"));
}

static double x_input(int64_t i, const void *data) {
    (void)data;
    return periodic_uniform(0, i);
}

static double y_input(int64_t i, const void *data) {
    (void)data;
    return periodic_uniform(1, i);
}

static double triad_reference(int64_t i, const void *data) {
    return x_input(i, data) + 3 * y_input(i, data);
}

static size_t bytes_of(const bstore_state *state) {
    return (size_t)bstore_int(state, "mib") * MIB;
}

static int64_t count_of(const bstore_state *state) {
    return (int64_t)(bytes_of(state) / real_size(state));
}

static void triad(bstore_state *state) {
    int64_t n = count_of(state);
    bstore_buffer *x = upload_periodic_reals(state, n, x_input, NULL),
                  *y = upload_periodic_reals(state, n, y_input, NULL);
    bstore_buffer *out = alloc_reals(state, n);
    bstore_kernel *kernel = find_kernel(state, "triad");
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, n, n, x, y, out);
    check_reals(state, out, n, triad_reference, NULL);
}

static void copy(bstore_state *state, bool is_upload) {
    int64_t n = count_of(state);
    void *host = must_allocate(n, real_size(state));
    bstore_buffer *buffer = upload_periodic_reals(state, n, is_upload ? y_input : x_input, NULL);
    fill_reals(state, host, 0, n, is_upload ? x_input : y_input, NULL);
    while (bstore_keep_running(state)) {
        if (is_upload)
            bstore_upload(state, buffer, 0, host, bytes_of(state));
        else
            bstore_download(state, host, buffer, 0, bytes_of(state));
    }
    if (is_upload)
        check_reals(state, buffer, n, x_input, NULL);
    else if (bstore_checking(state))
        check_host_reals(state, host, n, x_input, NULL);
    free(host);
}

static void bandwidth(bstore_state *state) {
    if (bstore_is(state, "path", "triad"))
        triad(state);
    else
        copy(state, bstore_is(state, "path", "host_to_device"));
}

static void describe_buffers(bstore_state *state, double count) {
    describe_reals(state, count * (double)count_of(state), (double)count_of(state));
}

static void describe_bandwidth(bstore_state *state) {
    double buffers = bstore_is(state, "path", "triad") ? 3 : 1;
    describe_buffers(state, buffers);
    bstore_cell_work(state, buffers * (double)bytes_of(state));
    if (buffers == 1)
        bstore_cell_boundary(state, "one copy, to or from pageable memory");
    else
        describe_rates(state, 3 * (double)count_of(state), 2 * (double)count_of(state));
}

/* The triad as a program would pay for it, in stages for `run --stages`. */
static void round_trip(bstore_state *state) {
    int64_t n = count_of(state);
    void *input = must_allocate(n, real_size(state)), *output = must_allocate(n, real_size(state));
    fill_reals(state, input, 0, n, x_input, NULL);
    bstore_buffer *x = alloc_reals(state, n), *y = upload_periodic_reals(state, n, y_input, NULL);
    bstore_buffer *out = alloc_reals(state, n);
    bstore_kernel *kernel = find_kernel(state, "triad");
    while (bstore_keep_running(state)) {
        bstore_stage(state, "transfer");
        bstore_upload(state, x, 0, input, bytes_of(state));
        bstore_stage(state, "kernel");
        bstore_launch(state, kernel, n, n, x, y, out);
        bstore_stage(state, "output");
        bstore_download(state, output, out, 0, bytes_of(state));
    }
    if (bstore_checking(state))
        check_host_reals(state, output, n, triad_reference, NULL);
    free(input);
    free(output);
}

static void describe_round_trip(bstore_state *state) {
    describe_buffers(state, 3);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("launch", launch);
    bstore_backends(benchmark, ALL_BACKENDS);
    bstore_axis(benchmark, "mode", "queue_only", "host_to_device");
    bstore_size_range(benchmark, "batch", 1, 1000, 10);
    bstore_cells(benchmark, describe_launch);
    bstore_work_unit(benchmark, "launches");
    bstore_boundary(benchmark, "a batch of empty kernels, until the last has finished");

    benchmark = bstore_add("bandwidth", bandwidth);
    bstore_axis(benchmark, "path", "host_to_device", "device_to_host", "triad");
    bstore_size_axis(benchmark, "mib", "4", "256", "1024");
    suite_declare(benchmark);
    bstore_cells(benchmark, describe_bandwidth);
    bstore_work_unit(benchmark, "bytes");

    benchmark = bstore_add("round_trip", round_trip);
    bstore_size_axis(benchmark, "mib", "4", "256");
    suite_declare(benchmark);
    bstore_cells(benchmark, describe_round_trip);
    bstore_boundary(benchmark, "a copy in, the triad, and a copy out");
    return bstore_main(argc, argv);
}

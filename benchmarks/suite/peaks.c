/* The most that a device attains, for `bstore devices --measure`. Each benchmark has several
 * kernels, since which is fastest depends on the device. Its first axis is its size. */
#include "suite.h"

enum { CHAINS = 12, STEPS = 32, MIB = 1 << 20 };

/* ---- Bandwidth ---- */

static double x_input(int64_t i, const void *data) {
    (void)data;
    return periodic_uniform(0, i);
}

static double triad_reference(int64_t i, const void *data) {
    return 4 * x_input(i, data);
}

static double in_place_reference(int64_t i, const void *data) {
    return 1 - x_input(i, data);
}

static bool is_triad(const bstore_state *state) {
    return bstore_is(state, "kernel", "triad");
}

/* The axis "mib" is the size of all buffers together. */
static int64_t count_of(const bstore_state *state) {
    return bstore_int(state, "mib") * MIB / (int64_t)real_size(state) / (is_triad(state) ? 3 : 1);
}

static void bandwidth(bstore_state *state) {
    int64_t n = count_of(state);
    bstore_kernel *kernel =
        find_kernel(state, is_triad(state) ? "stream_triad" : "stream_in_place");
    bstore_buffer *x = upload_periodic_reals(state, n, x_input, NULL), *y = NULL, *out = x;
    if (is_triad(state)) {
        y = upload_periodic_reals(state, n, x_input, NULL);
        out = alloc_reals(state, n);
    }
    while (bstore_keep_running(state)) {
        if (y)
            bstore_launch(state, kernel, n, n, x, y, out);
        else
            bstore_launch(state, kernel, n, n, x);
    }
    check_reals(state, out, n, y ? triad_reference : in_place_reference, NULL);
}

static void describe_bandwidth(bstore_state *state) {
    double n = (double)count_of(state);
    describe_reals(state, is_triad(state) ? 3 * n : n, n);
    describe_rates(state, is_triad(state) ? 3 * n : 2 * n, 0);
}

/* ---- Arithmetic ---- */

static double seed_input(int64_t i, const void *data) {
    return 0.2 * x_input(i, data) - 0.3;
}

/* The chains converge so slowly that one step too few would show. */
static double chains_reference(int64_t i, const void *data) {
    double sum = 0;
    for (int chain = 0; chain < CHAINS; chain++) {
        double x = seed_input(i, data) - chain / 32.0;
        for (int step = 0; step < STEPS; step++)
            x = x * x - 0.74;
        sum += x;
    }
    return sum;
}

static void arithmetic(bstore_state *state) {
    int64_t n = bstore_int(state, "n");
    bool is_wide = bstore_is(state, "kernel", "wide");
    bstore_kernel *kernel = find_kernel(state, is_wide ? "chains_wide" : "chains_narrow");
    bstore_buffer *in = upload_periodic_reals(state, n, seed_input, NULL),
                  *out = alloc_reals(state, n);
    int64_t threads = is_wide ? n * (int64_t)real_size(state) / 64 : n;
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, threads, n, in, out);
    check_reals(state, out, n, chains_reference, NULL);
}

static void describe_arithmetic(bstore_state *state) {
    double n = bstore_double(state, "n");
    describe_reals(state, 2 * n, n);
    bstore_cell_flops(state, n * (CHAINS * 2 * STEPS + 2 * (CHAINS - 1)));
}

/* ---- Declarations ---- */

static void declare(bstore_benchmark *benchmark, const char *precision, bstore_function *describe) {
    bstore_backends(benchmark, ALL_BACKENDS);
    bstore_axis(benchmark, "precision", precision);
    bstore_cells(benchmark, describe);
}

static void add_arithmetic(const char *name, const char *precision) {
    bstore_benchmark *benchmark = bstore_add(name, arithmetic);
    bstore_size_axis(benchmark, "n", "2^14", "2^24");
    bstore_axis(benchmark, "kernel", "narrow", "wide");
    declare(benchmark, precision, describe_arithmetic);
}

/* The smallest size of each is there for a quick check of the kernels. */
int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("peak_bandwidth", bandwidth);
    bstore_size_axis(benchmark, "mib", "3", "192", "1536");
    bstore_axis(benchmark, "kernel", "triad", "in_place");
    declare(benchmark, "single", describe_bandwidth);
    add_arithmetic("peak_fp32", "single");
    add_arithmetic("peak_fp64", "double");
    return bstore_main(argc, argv);
}

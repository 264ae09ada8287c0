/* A benchmark as it was written for bstore 1.0, with all of bstore.h that runs on a CPU. */
#include <bstore.h>

enum { COUNT = 4 };

static void add_one(int64_t n, void *const *buffers) {
    for (int64_t i = 0; i < n; i++)
        ((float *)buffers[1])[i] = ((const float *)buffers[0])[i] + 1;
}

static void kernel(bstore_state *state) {
    const float in[COUNT] = {1, 2, 3, 4};
    const double expected[COUNT] = {2, 3, 4, 5};
    float out[COUNT] = {0};
    bstore_buffer *from = bstore_alloc(state, sizeof in), *to = bstore_alloc(state, sizeof out);
    bstore_kernel *code = bstore_host_kernel(state, add_one);
    bstore_upload(state, from, 0, in, sizeof in);
    while (bstore_keep_running(state)) {
        bstore_stage(state, "launch");
        bstore_launch(state, code, COUNT, COUNT, from, to);
        bstore_wait(state);
    }
    bstore_download(state, out, to, 0, sizeof out);
    bstore_free(state, from);
    if (bstore_checking(state))
        bstore_check_floats(state, out, COUNT, expected, COUNT);
}

static void wait_for_nothing(void *data) {
    bstore_keep(data);
}

static void square(bstore_state *state) {
    if (bstore_is(state, "mode", "skip"))
        bstore_skip(state, "it was told to %s", bstore_string(state, "mode"));
    if (bstore_is(state, "mode", "fail"))
        bstore_fail(state, "it fails on the %s", bstore_backend(state));
    bstore_wait_with(state, wait_for_nothing, NULL);
    double n = bstore_double(state, "n"), actual = n * n;
    double expected = (double)(bstore_int(state, "n") * bstore_int(state, "n"));
    while (bstore_keep_running(state)) {
        bstore_pause(state);
        bstore_clobber();
        bstore_resume(state);
        bstore_keep(n * n);
    }
    bstore_metric(state, "score", *(const double *)bstore_data(state), "points",
                  BSTORE_HIGHER_IS_BETTER);
    bstore_metric(state, "size", n, "KiB", BSTORE_LOWER_IS_BETTER);
    bstore_check_doubles(state, &actual, 1, &expected, 1);
    bstore_check(state, !bstore_is(state, "mode", "wrong"), "it is wrong");
}

static void describe_square(bstore_state *state) {
    bstore_cell_memory(state, 8 * bstore_double(state, "n"));
    bstore_cell_largest_buffer(state, 8);
    bstore_cell_work(state, bstore_double(state, "n"));
    bstore_cell_needs_fp64(state);
    if (bstore_is(state, "n", "2")) {
        bstore_cell_smoke(state);
        bstore_cell_on_host(state);
        bstore_cell_boundary(state, "a small product");
    }
}

int main(int argc, char **argv) {
    static const double SCORE = 7;
    bstore_benchmark *benchmark = bstore_add("square", square);
    bstore_size_axis(benchmark, "n", "2", "30");
    bstore_axis(benchmark, "mode", "plain", "skip", "fail", "wrong");
    bstore_axis_default(benchmark, "mode", "plain");
    bstore_cells(benchmark, describe_square);
    bstore_set_data(benchmark, &SCORE);
    bstore_version(benchmark, "3");
    bstore_boundary(benchmark, "one product");
    bstore_cache(benchmark, "warm");
    bstore_reference(benchmark, "integers");
    bstore_work_unit(benchmark, "products");
    bstore_timeout(benchmark, 100);
    bstore_tolerance(benchmark, BSTORE_DOUBLE, 1e-12, 0);

    benchmark = bstore_add("kernel", kernel);
    bstore_backends(benchmark, "cpu");
    bstore_cold_cache(benchmark);
    bstore_tolerance(benchmark, BSTORE_SINGLE, 1e-5, 1e-7);
    return bstore_main(argc, argv);
}

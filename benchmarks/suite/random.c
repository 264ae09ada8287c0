/* Random values from a counter-based generator, checked against the suite's own on the host. */
#include "suite.h"

static double reference(int64_t i, const void *is_normal) {
    return *(const bool *)is_normal ? normal(0, i) : uniform(0, i);
}

static void generate(bstore_state *state) {
    int64_t n = bstore_int(state, "n");
    bool is_normal = bstore_is(state, "distribution", "normal");
    bstore_kernel *kernel = find_executor_kernel(state, is_normal ? "draw_normal" : "draw_uniform");
    bstore_buffer *values = alloc_reals(state, n);
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, n, n, values);
    check_reals(state, values, n, reference, &is_normal);
}

static void describe(bstore_state *state) {
    double n = bstore_double(state, "n");
    describe_executor(state, n, n, "a plain loop over libm, in one thread");
    bstore_cell_work(state, n);
    describe_rates(state, n, 0);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("random", generate);
    bstore_axis(benchmark, "distribution", "uniform", "normal");
    bstore_size_range(benchmark, "n", 1 << 16, 1 << 24, 16);
    suite_declare(benchmark);
    suite_declare_executors(benchmark);
    bstore_cells(benchmark, describe);
    bstore_work_unit(benchmark, "values");
    bstore_reference(benchmark, "the host, in double precision");
    return bstore_main(argc, argv);
}

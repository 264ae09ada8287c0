#include <bstore.h>
#include <stdlib.h>

/* The code being measured. Yours will come from your library. */
static double sum(const double *values, size_t n) {
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += values[i];
    return total;
}

/* Only the loop is timed. bstore decides how often it goes round. */
static void bench_sum(bstore_state *state) {
    size_t n = bstore_int(state, "n");
    double *values = malloc(n * sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = (double)i;

    while (bstore_keep_running(state))
        bstore_keep(sum(values, n));

    double actual = sum(values, n), expected = (double)n * ((double)n - 1) / 2;
    bstore_check_doubles(state, &actual, 1, &expected, 1);
    free(values);
}

/* Optional: what a cell needs, so that a small device skips it, and the work that it does. */
static void describe_sum(bstore_state *state) {
    bstore_cell_memory(state, bstore_double(state, "n") * sizeof(double));
    bstore_cell_work(state, bstore_double(state, "n"));
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("sum", bench_sum);
    bstore_size_axis(benchmark, "n", "1000", "10000", "100000");
    bstore_cells(benchmark, describe_sum);
    return bstore_main(argc, argv);
}

/* A B, A A^T and the Frobenius norm, on the device and through the host's CBLAS. */
#include "suite.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

typedef enum { MATMUL, GRAM, FROBENIUS } Operation;

typedef struct {
    const bstore_state *state;
    Operation operation;
    int64_t n;
} Problem;

static Problem problem_of(const bstore_state *state) {
    Operation operation = bstore_is(state, "operation", "matmul") ? MATMUL
                          : bstore_is(state, "operation", "gram") ? GRAM
                                                                  : FROBENIUS;
    return (Problem){.state = state, .operation = operation, .n = bstore_int(state, "order")};
}

static double a_input(int64_t i, const void *data) {
    (void)data;
    return uniform(0, i);
}

static double b_input(int64_t i, const void *data) {
    (void)data;
    return uniform(1, i);
}

static double reference(int64_t at, const void *data) {
    const Problem *problem = data;
    int64_t n = problem->n, row = at / n, column = at % n;
    long double sum = 0;
    if (problem->operation == FROBENIUS) {
        for (int64_t i = 0; i < n * n; i++)
            sum = hypotl(sum, rounded(problem->state, a_input(i, NULL)));
        return (double)sum;
    }
    for (int64_t k = 0; k < n; k++) {
        double right = problem->operation == GRAM ? a_input(column * n + k, NULL)
                                                  : b_input(k * n + column, NULL);
        sum += (long double)rounded(problem->state, a_input(row * n + k, NULL)) *
               rounded(problem->state, right);
    }
    return (double)sum;
}

static void on_device(bstore_state *state, const Problem *problem, bstore_buffer *a,
                      bstore_buffer *b, bstore_buffer *out) {
    static const char *const KERNELS[] = {"matmul", "gram", "row_squares"};
    int64_t n = problem->n;
    bstore_kernel *kernel = find_kernel(state, KERNELS[problem->operation]);
    bstore_kernel *root =
        problem->operation == FROBENIUS ? find_kernel(state, "root_of_sum") : NULL;
    bstore_buffer *sums = root ? alloc_reals(state, n) : NULL;
    while (bstore_keep_running(state)) {
        if (problem->operation == MATMUL) {
            bstore_launch(state, kernel, n * n, n, a, b, out);
        } else if (problem->operation == GRAM) {
            bstore_launch(state, kernel, n * n, n, a, out);
        } else {
            bstore_launch(state, kernel, n, n, a, sums);
            bstore_launch(state, root, 1, n, sums, out);
        }
    }
}

/* CBLAS is opened only by the cells that use it, since it starts threads of its own. */
static struct {
    void (*sgemm)(int, int, int, int, int, int, float, const void *, int, const void *, int, float,
                  void *, int);
    void (*dgemm)(int, int, int, int, int, int, double, const void *, int, const void *, int,
                  double, void *, int);
    float (*snrm2)(int, const void *, int);
    double (*dnrm2)(int, const void *, int);
    Operation operation;
    bool wide;
} blas;

/* The buffers are the output, A, and B or again A. */
static void call_blas(int64_t order, void *const *buffers) {
    enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };
    int n = (int)order, second = blas.operation == GRAM ? TRANSPOSED : AS_IT_IS;
    void *out = buffers[0], *a = buffers[1], *b = buffers[2];
    if (blas.operation == FROBENIUS && blas.wide)
        *(double *)out = blas.dnrm2(n * n, a, 1);
    else if (blas.operation == FROBENIUS)
        *(float *)out = blas.snrm2(n * n, a, 1);
    else if (blas.wide)
        blas.dgemm(ROW_MAJOR, AS_IT_IS, second, n, n, n, 1, a, n, b, n, 0, out, n);
    else
        blas.sgemm(ROW_MAJOR, AS_IT_IS, second, n, n, n, 1, a, n, b, n, 0, out, n);
}

static void on_host(bstore_state *state, const Problem *problem, bstore_buffer *a, bstore_buffer *b,
                    bstore_buffer *out) {
    const char *named = getenv("SUITE_CBLAS");
    void *library = dlopen(named ? named : "libopenblas.so.0", RTLD_NOW);
    if (!library || !dlsym(library, "cblas_dgemm")) {
        bstore_skip(state, "no CBLAS (%s); install OpenBLAS, or name another in SUITE_CBLAS",
                    dlerror());
        return;
    }
    blas = (__typeof__(blas)){.sgemm = dlsym(library, "cblas_sgemm"),
                              .dgemm = dlsym(library, "cblas_dgemm"),
                              .snrm2 = dlsym(library, "cblas_snrm2"),
                              .dnrm2 = dlsym(library, "cblas_dnrm2"),
                              .operation = problem->operation,
                              .wide = is_double(state)};
    bstore_kernel *kernel = bstore_host_kernel(state, call_blas);
    while (bstore_keep_running(state))
        bstore_launch(state, kernel, 1, problem->n, out, a, b);
}

static void linalg(bstore_state *state) {
    const Problem problem = problem_of(state);
    int64_t elements = problem.n * problem.n,
            outputs = problem.operation == FROBENIUS ? 1 : elements;
    bstore_buffer *a = upload_reals(state, elements, a_input, NULL),
                  *out = alloc_reals(state, outputs);
    bstore_buffer *b =
        problem.operation == MATMUL ? upload_reals(state, elements, b_input, NULL) : a;
    (is_host_executor(state) ? on_host : on_device)(state, &problem, a, b, out);
    check_reals(state, out, outputs, reference, &problem);
}

static void describe(bstore_state *state) {
    const Problem problem = problem_of(state);
    double n = (double)problem.n;
    const double held[] = {3 * n * n, 2 * n * n, n * n + n + 1};
    describe_executor(state, held[problem.operation], n * n, "one call of CBLAS");
    double flops = 2 * n * n * (problem.operation == FROBENIUS ? 1 : n);
    bstore_cell_work(state, flops);
    describe_rates(state, held[problem.operation], flops);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("linalg", linalg);
    bstore_axis(benchmark, "operation", "matmul", "gram", "frobenius");
    bstore_size_range(benchmark, "order", 16, 1024, 4);
    suite_declare(benchmark);
    suite_declare_executors(benchmark);
    bstore_cells(benchmark, describe);
    bstore_work_unit(benchmark, "flop");
    bstore_reference(benchmark, "the host, in long double");
    return bstore_main(argc, argv);
}

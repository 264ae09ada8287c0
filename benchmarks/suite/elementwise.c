/* Elementwise functions of evenly spaced values, checked against the host's long double. */
#include "suite.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    const char *name;
    double low, high; /* of x; a second operand spans 1 to 2 */
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
} Function;

#define UNARY(name, value)                                                                         \
    static long double name##_of(long double x) {                                                  \
        return value;                                                                              \
    }
#define BINARY(name, value)                                                                        \
    static long double name##_of(long double x, long double y) {                                   \
        return value;                                                                              \
    }

UNARY(degrees, 45 * x / atanl(1))
UNARY(radians, atanl(1) * x / 45)
UNARY(reciprocal, powl(x, -1))
UNARY(sign, x == 0 ? 0 : copysignl(1, x))
UNARY(square, powl(x, 2))
BINARY(add, x + y)
BINARY(divide, x / y)
BINARY(multiply, (x * y))
BINARY(subtract, x - y)

static const Function FUNCTIONS[] = {
    {"abs", -10, 10, fabsl},
    {"acos", -1, 1, acosl},
    {"acosh", 1, 10, acoshl},
    {"asin", -1, 1, asinl},
    {"asinh", -10, 10, asinhl},
    {"atan", -10, 10, atanl},
    {"atanh", -0.9, 0.9, atanhl},
    {"cbrt", -10, 10, cbrtl},
    {"ceil", -10, 10, ceill},
    {"cos", -10, 10, cosl},
    {"cosh", -10, 10, coshl},
    {"degrees", -10, 10, degrees_of},
    {"exp", -10, 10, expl},
    {"exp2", -10, 10, exp2l},
    {"expm1", -10, 10, expm1l},
    {"floor", -10, 10, floorl},
    {"log", 1, 10, logl},
    {"log10", 1, 10, log10l},
    {"log1p", 1, 10, log1pl},
    {"log2", 1, 10, log2l},
    {"radians", -10, 10, radians_of},
    {"reciprocal", 1, 10, reciprocal_of},
    {"rint", -10, 10, rintl},
    {"sign", -10, 10, sign_of},
    {"sin", -10, 10, sinl},
    {"sinh", -10, 10, sinhl},
    {"sqrt", 1, 10, sqrtl},
    {"square", -10, 10, square_of},
    {"tan", -10, 10, tanl},
    {"tanh", -10, 10, tanhl},
    {"trunc", -10, 10, truncl},
    {"add", 1, 10, NULL, add_of},
    {"atan2", 1, 10, NULL, atan2l},
    {"divide", 1, 10, NULL, divide_of},
    {"hypot", 1, 10, NULL, hypotl},
    {"multiply", 1, 10, NULL, multiply_of},
    {"power", 1, 10, NULL, powl},
    {"subtract", 1, 10, NULL, subtract_of},
};

typedef struct {
    const bstore_state *state;
    const Function *function;
    int64_t n;
} Problem;

static const Function *function_of(const bstore_state *state) {
    const Function *function = FUNCTIONS;
    while (!bstore_is(state, "function", function->name))
        function++;
    return function;
}

static double x_input(int64_t i, const void *data) {
    const Problem *problem = data;
    const Function *function = problem->function;
    return function->low +
           (function->high - function->low) * ((double)i / (double)(problem->n - 1));
}

static double y_input(int64_t i, const void *problem) {
    return 1 + (double)i / (double)(((const Problem *)problem)->n - 1);
}

static double reference(int64_t i, const void *data) {
    const Problem *problem = data;
    const Function *function = problem->function;
    double x = rounded(problem->state, x_input(i, problem)),
           y = rounded(problem->state, y_input(i, problem));
    return (double)(function->unary ? function->unary(x) : function->binary(x, y));
}

static void elementwise(bstore_state *state) {
    const Problem problem = {state, function_of(state), bstore_int(state, "n")};
    int64_t n = problem.n;
    char name[32];
    snprintf(name, sizeof name, "op_%s", problem.function->name);
    bstore_kernel *kernel = find_executor_kernel(state, name);
    bstore_buffer *x = upload_reals(state, n, x_input, &problem), *out = alloc_reals(state, n);
    bstore_buffer *y = problem.function->binary ? upload_reals(state, n, y_input, &problem) : NULL;
    while (bstore_keep_running(state)) {
        if (y)
            bstore_launch(state, kernel, n, n, x, y, out);
        else
            bstore_launch(state, kernel, n, n, x, out);
    }
    check_reals(state, out, n, reference, &problem);
}

static void describe(bstore_state *state) {
    double n = bstore_double(state, "n");
    describe_executor(state, (function_of(state)->binary ? 3 : 2) * n, n,
                      "a plain loop over libm, in one thread");
    bstore_cell_work(state, n);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("elementwise", elementwise);
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
        bstore_axis(benchmark, "function", FUNCTIONS[i].name);
    bstore_size_axis(benchmark, "n", "65536", "1048576", "16777216");
    suite_declare(benchmark);
    suite_declare_executors(benchmark);
    bstore_cells(benchmark, describe);
    bstore_work_unit(benchmark, "values");
    bstore_reference(benchmark, "the host, in long double");
    return bstore_main(argc, argv);
}

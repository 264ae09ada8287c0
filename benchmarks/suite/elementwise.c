/* Elementwise functions of evenly spaced values, checked against the host's long double. */
#include "suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    {.name = "abs", .low = -10, .high = 10, .unary = fabsl},
    {.name = "acos", .low = -1, .high = 1, .unary = acosl},
    {.name = "acosh", .low = 1, .high = 10, .unary = acoshl},
    {.name = "asin", .low = -1, .high = 1, .unary = asinl},
    {.name = "asinh", .low = -10, .high = 10, .unary = asinhl},
    {.name = "atan", .low = -10, .high = 10, .unary = atanl},
    {.name = "atanh", .low = -0.9, .high = 0.9, .unary = atanhl},
    {.name = "cbrt", .low = -10, .high = 10, .unary = cbrtl},
    {.name = "ceil", .low = -10, .high = 10, .unary = ceill},
    {.name = "cos", .low = -10, .high = 10, .unary = cosl},
    {.name = "cosh", .low = -10, .high = 10, .unary = coshl},
    {.name = "degrees", .low = -10, .high = 10, .unary = degrees_of},
    {.name = "exp", .low = -10, .high = 10, .unary = expl},
    {.name = "exp2", .low = -10, .high = 10, .unary = exp2l},
    {.name = "expm1", .low = -10, .high = 10, .unary = expm1l},
    {.name = "floor", .low = -10, .high = 10, .unary = floorl},
    {.name = "log", .low = 1, .high = 10, .unary = logl},
    {.name = "log10", .low = 1, .high = 10, .unary = log10l},
    {.name = "log1p", .low = 1, .high = 10, .unary = log1pl},
    {.name = "log2", .low = 1, .high = 10, .unary = log2l},
    {.name = "radians", .low = -10, .high = 10, .unary = radians_of},
    {.name = "reciprocal", .low = 1, .high = 10, .unary = reciprocal_of},
    {.name = "rint", .low = -10, .high = 10, .unary = rintl},
    {.name = "sign", .low = -10, .high = 10, .unary = sign_of},
    {.name = "sin", .low = -10, .high = 10, .unary = sinl},
    {.name = "sinh", .low = -10, .high = 10, .unary = sinhl},
    {.name = "sqrt", .low = 1, .high = 10, .unary = sqrtl},
    {.name = "square", .low = -10, .high = 10, .unary = square_of},
    {.name = "tan", .low = -10, .high = 10, .unary = tanl},
    {.name = "tanh", .low = -10, .high = 10, .unary = tanhl},
    {.name = "trunc", .low = -10, .high = 10, .unary = truncl},
    {.name = "add", .low = 1, .high = 10, .binary = add_of},
    {.name = "atan2", .low = 1, .high = 10, .binary = atan2l},
    {.name = "divide", .low = 1, .high = 10, .binary = divide_of},
    {.name = "hypot", .low = 1, .high = 10, .binary = hypotl},
    {.name = "multiply", .low = 1, .high = 10, .binary = multiply_of},
    {.name = "power", .low = 1, .high = 10, .binary = powl},
    {.name = "subtract", .low = 1, .high = 10, .binary = subtract_of},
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
    const Problem problem = {
        .state = state, .function = function_of(state), .n = bstore_int(state, "n")};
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
    double held = (function_of(state)->binary ? 3 : 2) * n;
    describe_executor(state, held, n, "a plain loop over libm, in one thread");
    bstore_cell_work(state, n);
    describe_rates(state, held, 0);
}

/* Each cell costs a GPU several starts of its driver, so by default there is one function of each
 * kind. */
static bool is_chosen(const char *name) {
    static const char USUAL[] = " abs add atan2 divide exp log power sin sqrt ";
    const char *wanted = getenv("SUITE_FUNCTIONS");
    char word[32];
    snprintf(word, sizeof word, " %s ", name);
    return (wanted && strcmp(wanted, "all") == 0) || strstr(USUAL, word);
}

int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("elementwise", elementwise);
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
        if (is_chosen(FUNCTIONS[i].name))
            bstore_axis(benchmark, "function", FUNCTIONS[i].name);
    bstore_size_range(benchmark, "n", 1 << 16, 1 << 24, 16);
    suite_declare(benchmark);
    suite_declare_executors(benchmark);
    bstore_cells(benchmark, describe);
    bstore_work_unit(benchmark, "values");
    bstore_reference(benchmark, "the host, in long double");
    return bstore_main(argc, argv);
}

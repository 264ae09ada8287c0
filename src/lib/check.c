/* Checks of a benchmark's output. */
#include "lib/internal.h"

#include <math.h>

bool bstore_checking(const bstore_state *state) {
    return cell_of(state)->checking;
}

bool bstore_check(bstore_state *state, bool passed, const char *format, ...) {
    if (!bstore_checking(state))
        return true;
    CheckResult *check = &cell_of(state)->check;
    check->was_made = true;
    if (!passed && !check->failure) {
        va_list arguments;
        va_start(arguments, format);
        check->failure = bstore_vformat(format, arguments);
        va_end(arguments);
    }
    return passed;
}

typedef struct {
    const void *values;
    size_t count;
    bstore_precision precision;
} CheckedOutput;

static double element(const CheckedOutput *output, size_t i) {
    if (output->precision == BSTORE_SINGLE)
        return ((const float *)output->values)[i];
    return ((const double *)output->values)[i];
}

static bool check_elements(bstore_state *state, const CheckedOutput *output,
                           const double *expected) {
    Tolerance tolerance = cell_of(state)->benchmark->tolerances[output->precision];
    size_t worst = 0;
    double worst_use = 0;
    bool all_zero = true;
    bool zero_expected = true;
    for (size_t i = 0; i < output->count; i++) {
        double actual = element(output, i);
        if (!isfinite(actual) || !isfinite(expected[i]))
            return bstore_check(state, false, "element %zu is %g, where the reference has %g", i,
                                actual, expected[i]);
        double error = fabs(actual - expected[i]);
        double use = error > 0 ? error / (tolerance.atol + tolerance.rtol * fabs(expected[i])) : 0;
        if (use > worst_use) {
            worst_use = use;
            worst = i;
        }
        all_zero = all_zero && actual == 0;
        zero_expected = zero_expected && expected[i] == 0;
    }

    double error = fabs(element(output, worst) - expected[worst]);
    CheckResult *check = &cell_of(state)->check;
    if (!check->is_numeric || worst_use > check->tolerance_used)
        *check = (CheckResult){true, check->failure, true, error, worst_use, tolerance};
    return bstore_check(state, !all_zero || zero_expected, "the output is all zero") &&
           bstore_check(state, worst_use <= 1,
                        "element %zu is %.9g, not %.9g: an error of %.3g (rtol %g, atol %g)", worst,
                        element(output, worst), expected[worst], error, tolerance.rtol,
                        tolerance.atol);
}

static bool check_output(bstore_state *state, const CheckedOutput *output, const double *expected,
                         size_t expected_count) {
    return !bstore_checking(state) ||
           (bstore_check(state, output->count == expected_count,
                         "the output has %zu elements, not %zu", output->count, expected_count) &&
            bstore_check(state, output->count > 0, "the output is empty") &&
            check_elements(state, output, expected));
}

bool bstore_check_floats(bstore_state *state, const float *actual, size_t count,
                         const double *expected, size_t expected_count) {
    return check_output(state, &(CheckedOutput){actual, count, BSTORE_SINGLE}, expected,
                        expected_count);
}

bool bstore_check_doubles(bstore_state *state, const double *actual, size_t count,
                          const double *expected, size_t expected_count) {
    return check_output(state, &(CheckedOutput){actual, count, BSTORE_DOUBLE}, expected,
                        expected_count);
}

/* The correctness checks of bstore.h, which compare a benchmark's output with a reference. Their
 * result is collected in the cell's CheckResult. */
#include "lib/cell.h"
#include "lib/util.h"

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

/* An array of floats or doubles that the benchmark produced. */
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
        double allowed = tolerance.atol + tolerance.rtol * fabs(expected[i]);
        double use = error > 0 ? error / allowed : 0;
        if (use > worst_use) {
            worst_use = use;
            worst = i;
        }
        all_zero = all_zero && actual == 0;
        zero_expected = zero_expected && expected[i] == 0;
    }

    double error = fabs(element(output, worst) - expected[worst]);
    CheckResult *check = &cell_of(state)->check;
    if (!check->is_numeric || worst_use > check->tolerance_used) {
        check->is_numeric = true;
        check->error = error;
        check->tolerance_used = worst_use;
        check->tolerance = tolerance;
    }
    /* An output that was never written would pass wherever the reference is below atol. */
    if (all_zero && !zero_expected)
        return bstore_check(state, false, "the output is all zero");
    return bstore_check(
        state, worst_use <= 1, "element %zu is %.9g, not %.9g: an error of %.3g (rtol %g, atol %g)",
        worst, element(output, worst), expected[worst], error, tolerance.rtol, tolerance.atol);
}

static bool check_output(bstore_state *state, const CheckedOutput *output, const double *expected,
                         size_t expected_count) {
    if (!bstore_checking(state))
        return true;
    if (output->count != expected_count)
        return bstore_check(state, false, "the output has %zu elements, not %zu", output->count,
                            expected_count);
    if (output->count == 0)
        return bstore_check(state, false, "the output is empty");
    return check_elements(state, output, expected);
}

bool bstore_check_floats(bstore_state *state, const float *actual, size_t count,
                         const double *expected, size_t expected_count) {
    const CheckedOutput output = {.values = actual, .count = count, .precision = BSTORE_SINGLE};
    return check_output(state, &output, expected, expected_count);
}

bool bstore_check_doubles(bstore_state *state, const double *actual, size_t count,
                          const double *expected, size_t expected_count) {
    const CheckedOutput output = {.values = actual, .count = count, .precision = BSTORE_DOUBLE};
    return check_output(state, &output, expected, expected_count);
}

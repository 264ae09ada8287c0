#include "publish/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* How many bits of the mantissa are kept. */
enum { COARSE_BITS = 12, STATISTICS_BITS = 28 };

Rounding rounding_of_unit(const char *unit) {
    return (Rounding){.unit = unit, .scales = units_scales(unit)};
}

static double keep_bits(double value, int kept) {
    if (!isfinite(value))
        return isnan(value) ? NAN : value;
    guint64 bits = 0, last_kept = G_GUINT64_CONSTANT(1) << (DBL_MANT_DIG - 1 - kept);
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + last_kept / 2) & ~(last_kept - 1);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A value such as 1.235 lies on the border between two texts, and the nearest float may lie on the
 * other side of it. */
static float float_on_same_side(const Rounding *rounding, double value) {
    g_autofree char *wanted = units_format(value, rounding->unit);
    float nearest = (float)value;
    const float candidates[] = {nearest, nextafterf(nearest, -INFINITY),
                                nextafterf(nearest, INFINITY)};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *text = units_format(candidates[i], rounding->unit);
        if (g_str_equal(text, wanted))
            return candidates[i];
    }
    return nearest;
}

float rounding_fine(const Rounding *rounding, double value) {
    bool is_safe =
        (float)value == value || units_rounding_margin(value, rounding->scales) > FLT_EPSILON;
    return is_safe ? (float)value : float_on_same_side(rounding, value);
}

float rounding_coarse(const Rounding *rounding, double value) {
    bool is_safe = units_rounding_margin(value, rounding->scales) > 1.0 / (1 << COARSE_BITS);
    return is_safe ? (float)keep_bits(value, COARSE_BITS) : rounding_fine(rounding, value);
}

double rounding_for_statistics(double value) {
    return keep_bits(value, STATISTICS_BITS);
}

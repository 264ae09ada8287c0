#include "stats/student.h"

#include <math.h>

enum { MAX_TERMS = 500, MAX_ITERATIONS = 100, CACHE_SIZE = 32 };

static double log_beta(double a, double b) {
    int sign = 0;
    return lgamma_r(a, &sign) + lgamma_r(b, &sign) - lgamma_r(a + b, &sign);
}

/* The regularised incomplete beta function, from its continued fraction (DLMF 8.17.22) by
 * Lentz's method. `y` is 1 - x, passed apart to keep its precision. */
static double incomplete_beta(double a, double b, double x, double y) {
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(b, a, y, x);

    const double tiny = 1e-300;
    double fraction = 1;
    double c = 1;
    double d = 0;
    for (int term = 1; term <= MAX_TERMS; term++) {
        double m = floor(term / 2.0);
        double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                    : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        d = 1 / (1 + numerator * d + tiny);
        c = 1 + numerator / c + tiny;
        fraction *= c * d;
        if (fabs(c * d - 1) < 1e-15)
            break;
    }
    return exp(a * log(x) + b * log(y) - log_beta(a, b)) / (a * fraction);
}

double student_two_sided(double t, double df) {
    double scale = df + t * t;
    return incomplete_beta(df / 2, 0.5, df / scale, t * t / scale);
}

/* Newton's method on log(probability) against log(t), where the tail is nearly straight. */
static double solve_critical_value(double alpha, double df) {
    double t = 2;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        double tail = student_two_sided(t, df);
        double density = exp(-(df + 1) / 2 * log1p(t * t / df) - log_beta(df / 2, 0.5)) / sqrt(df);
        double step = log(tail / alpha) * tail / (2 * density * t);
        t *= exp(fmin(step, 0.5));
        if (fabs(step) < 1e-12)
            break;
    }
    return t;
}

/* The cells of a comparison ask for the same few values again and again, so each thread caches
 * them. */
double student_critical(double alpha, double df) {
    static _Thread_local struct { double alpha, df, t; } cache[CACHE_SIZE];
    static _Thread_local unsigned oldest;
    for (unsigned i = 0; i < CACHE_SIZE; i++)
        if (cache[i].alpha == alpha && cache[i].df == df)
            return cache[i].t;
    unsigned position = oldest++ % CACHE_SIZE;
    cache[position].alpha = alpha;
    cache[position].df = df;
    cache[position].t = solve_critical_value(alpha, df);
    return cache[position].t;
}

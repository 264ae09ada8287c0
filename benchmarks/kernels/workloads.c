/* The five workloads. Points are rows of x, y, z. */
#include "portable.h"

#define RATE R(0.1)
#define VOLATILITY R(0.2)

HELPER real half_erf(real w) {
    return R(0.5) + R(0.5) * F(erf)(w);
}

KERNEL5(black_scholes, price, strike, years, call, put) {
    FOR_EACH(i, n) {
        real z = 2 * VOLATILITY * VOLATILITY * years[i];
        real drift = F(log)(price[i] / strike[i]) + RATE * years[i];
        real scale = 1 / F(sqrt)(z);
        real discounted = strike[i] * F(exp)(-RATE * years[i]);
        real value = price[i] * half_erf((drift + z / 4) * scale) -
                     discounted * half_erf((drift - z / 4) * scale);
        call[i] = value;
        put[i] = value - price[i] + discounted;
    }
}

HELPER real length_squared(real x, real y, real z) {
    return x * x + y * y + z * z;
}

KERNEL2(l2_norm, points, lengths) {
    FOR_EACH(i, n)
        lengths[i] = F(sqrt)(length_squared(points[3 * i], points[3 * i + 1], points[3 * i + 2]));
}

/* Differences are squared, because the expanded form goes negative in single precision. */
KERNEL3(pairwise_distance, from, to, distances) {
    FOR_EACH_PAIR(i, j, n)
        distances[i * n + j] =
            F(sqrt)(length_squared(from[3 * i] - to[3 * j], from[3 * i + 1] - to[3 * j + 1],
                                   from[3 * i + 2] - to[3 * j + 2]));
}

/* `n` counts particles. */
KERNEL4(rambo, polar, azimuth, product, momenta) {
    FOR_EACH(i, n) {
        real cosine = 2 * polar[i] - 1;
        real energy = -F(log)(product[i]);
        real transverse = energy * 2 * F(sqrt)(polar[i] * (1 - polar[i]));
        real angle = 2 * PI * azimuth[i];
        momenta[4 * i] = energy;
        momenta[4 * i + 1] = transverse * F(sin)(angle);
        /* As a sine, or gcc would join the two into a sincos that it cannot vectorise. */
        momenta[4 * i + 2] = transverse * F(sin)(PI / 2 - angle);
        momenta[4 * i + 3] = energy * cosine;
    }
}

#define RADII 20

/* A point's row is x, y, z and its weight. Each point of `first` gets its own partial sums. */
KERNEL4(gpairs, first, second, squared_radii, partial) {
    FOR_EACH_HEAVY(i, n) {
        real limits[RADII], sums[RADII];
        for (int k = 0; k < RADII; k++) {
            limits[k] = squared_radii[k];
            sums[k] = 0;
        }
        for (count_t j = 0; j < n; j++) {
            real distance =
                length_squared(first[4 * i] - second[4 * j], first[4 * i + 1] - second[4 * j + 1],
                               first[4 * i + 2] - second[4 * j + 2]);
            real weight = second[4 * j + 3];
            for (int k = 0; k < RADII; k++)
                sums[k] += distance <= limits[k] ? weight : 0;
        }
        for (int k = 0; k < RADII; k++)
            partial[k * n + i] = first[4 * i + 3] * sums[k];
    }
}

KERNEL2(gpairs_total, partial, totals) {
    FOR_EACH_HEAVY(k, RADII) {
        real total = 0;
        for (count_t i = 0; i < n; i++)
            total += partial[k * n + i];
        totals[k] = total;
    }
}

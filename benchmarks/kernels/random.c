/* A counter-based generator: value `i` is SplitMix64's output function of its counter. */
#include "portable.h"

HELPER real draw(count_t i) {
    bits_t z = ((bits_t)i + 1) * 0x9e3779b97f4a7c15UL;
    z ^= z >> 30;
    z *= 0xbf58476d1ce4e5b9UL;
    z ^= z >> 27;
    z *= 0x94d049bb133111ebUL;
    z ^= z >> 31;
    return ((real)(count_t)(z >> 12) + R(0.5)) * R(2.220446049250313e-16);
}

KERNEL1(draw_uniform, values) {
    FOR_EACH(i, n)
        values[i] = draw(i);
}

/* Box and Muller's transform. */
KERNEL1(draw_normal, values) {
    FOR_EACH(i, n)
        values[i] = F(sqrt)(-2 * F(log)(draw(2 * i))) * F(cos)(2 * PI * draw(2 * i + 1));
}

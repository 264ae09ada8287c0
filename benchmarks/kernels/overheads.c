#include "portable.h"

/* On the host it still starts its threads, which is the cost of a launch there. */
KERNEL1(nothing, unused) {
    FOR_EACH_HEAVY(i, n)
        unused[i] = 0;
}

KERNEL3(triad, x, y, out) {
    FOR_EACH(i, n)
        out[i] = x[i] + 3 * y[i];
}

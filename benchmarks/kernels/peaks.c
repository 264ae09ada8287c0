/* Kernels that do nothing but move memory, or nothing but multiply and add. */
#include "portable.h"

KERNEL3(stream_triad, x, y, out) {
    FOR_EACH(i, n)
        out[i] = x[i] + 3 * y[i];
}

/* A CPU reads a line before it writes to it. Here that read is wanted, and so counts. */
KERNEL1(stream_in_place, x) {
    FOR_EACH(i, n)
        x[i] = 1 - x[i];
}

/* Each element starts 12 chains of 32 multiply-adds. The chains are independent, which keeps the
 * arithmetic units busy. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements and names.
#define EACH_CHAIN(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define START(k) item chain##k = seed - (real)(k) / 32;
#define STEP(k) chain##k = chain##k * chain##k - R(0.74);
#define ADD(k) +chain##k
#define TWICE(steps) steps steps
// NOLINTEND(bugprone-macro-parentheses)

/* The steps are written out, so that a compiler can put the elements in the lanes of a vector. */
KERNEL2(chains_narrow, in, out) {
    typedef real item;
    FOR_EACH(i, n) {
        item seed = in[i];
        EACH_CHAIN(START)
        TWICE(TWICE(TWICE(TWICE(TWICE(EACH_CHAIN(STEP))))))
        out[i] = EACH_CHAIN(ADD);
    }
}

/* The same in vectors of 64 bytes, which compilers for a CPU may not choose by themselves. CUDA and
 * HIP need none. */
#if defined(IS_OPENCL) && DOUBLE
typedef double8 wide;
#elif defined(IS_OPENCL)
typedef float16 wide;
#elif defined(ENTRY)
typedef real wide;
#else
typedef real wide __attribute__((vector_size(64)));
#endif

#ifdef IS_OPENCL
#define AS_WIDE(buffer) ((__global wide *)(buffer))
#else
#define AS_WIDE(buffer) ((wide *)(buffer))
#endif

KERNEL2(chains_wide, in, out) {
    typedef wide item;
    FOR_EACH_HEAVY(i, n / (count_t)(sizeof(wide) / sizeof(real))) {
        item seed = AS_WIDE(in)[i];
        EACH_CHAIN(START)
        for (int step = 0; step < 32; step++) {
            EACH_CHAIN(STEP)
        }
        AS_WIDE(out)[i] = EACH_CHAIN(ADD);
    }
}

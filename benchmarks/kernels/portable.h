/* Lets one kernel source serve as C with OpenMP, as OpenCL C, as CUDA and as HIP, in either
 * precision. Define DOUBLE as 0 or 1. A kernel takes the count `n` and buffers of `real`. Write
 * literals with R() and functions with F(): a single bare 0.1 would make a module need fp64. */

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists of them.
#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define IS_OPENCL
#define F(function) function
#define BUFFER(name) __global real *restrict name
#define HELPER static inline
#define ENTRY __kernel void
#define THREAD ((count_t)get_global_id(0))
#define THREADS ((count_t)get_global_size(0))
#elif defined(__CUDACC__) || defined(__HIP__)
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#define BUFFER(name) real *__restrict__ name
#define HELPER static __device__ inline
#define ENTRY extern "C" __global__ void
#define THREAD ((count_t)blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS ((count_t)gridDim.x * blockDim.x)
#else
#include <math.h>
#define BUFFER(name) real *restrict name
#define HELPER static inline
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

typedef long count_t;
typedef unsigned long bits_t;
#if DOUBLE
typedef double real;
#define SUFFIX
#define PRECISION _double
#else
typedef float real;
#define SUFFIX f
#define PRECISION _single
#endif

/* With PLAIN, the host's kernels are compiled a second time as plain loops over its libm. */
#ifdef PLAIN
#define NAMED(name) JOIN(JOIN(name, PRECISION), _plain)
#else
#define NAMED(name) JOIN(name, PRECISION)
#endif

#define R(literal) JOIN(literal, SUFFIX)
#ifndef F
#define F(function) JOIN(function, SUFFIX)
#endif

#ifdef ENTRY
#define KERNEL(name, parameters, arguments) ENTRY NAMED(name) parameters
#define FOR_EACH(i, count) for (count_t i = THREAD; i < (count); i += THREADS)
#define FOR_EACH_HEAVY FOR_EACH
#define FOR_EACH_PAIR(i, j, count)                                                                 \
    FOR_EACH(pair, (count) * (count))                                                              \
        for (count_t i = pair / (count), j = pair - i * (count), once = 1; once; once = 0)
#else
#define KERNEL(name, parameters, arguments)                                                        \
    static void JOIN(name, _body) parameters;                                                      \
    void NAMED(name)(count_t n, void *const *b);                                                   \
    void NAMED(name)(count_t n, void *const *b) {                                                  \
        JOIN(name, _body) arguments;                                                               \
    }                                                                                              \
    static void JOIN(name, _body) parameters
/* Items go in the lanes of a vector; those with a loop of their own vectorise that instead. */
#define FOR_EACH(i, count) _Pragma("omp parallel for simd") for (count_t i = 0; i < (count); i++)
#define FOR_EACH_HEAVY(i, count) _Pragma("omp parallel for") for (count_t i = 0; i < (count); i++)
#define FOR_EACH_PAIR(i, j, count)                                                                 \
    FOR_EACH_HEAVY(i, count)                                                                       \
    _Pragma("omp simd") for (count_t j = 0; j < (count); j++)
#endif

#define KERNEL1(name, p) KERNEL(name, (count_t n, BUFFER(p)), (n, b[0]))
#define KERNEL2(name, p, q) KERNEL(name, (count_t n, BUFFER(p), BUFFER(q)), (n, b[0], b[1]))
#define KERNEL3(name, p, q, r)                                                                     \
    KERNEL(name, (count_t n, BUFFER(p), BUFFER(q), BUFFER(r)), (n, b[0], b[1], b[2]))
#define KERNEL4(name, p, q, r, s)                                                                  \
    KERNEL(name, (count_t n, BUFFER(p), BUFFER(q), BUFFER(r), BUFFER(s)),                          \
           (n, b[0], b[1], b[2], b[3]))
#define KERNEL5(name, p, q, r, s, t)                                                               \
    KERNEL(name, (count_t n, BUFFER(p), BUFFER(q), BUFFER(r), BUFFER(s), BUFFER(t)),               \
           (n, b[0], b[1], b[2], b[3], b[4]))
// NOLINTEND(bugprone-macro-parentheses)

#define PI R(3.14159265358979323846)

/* One kernel for each elementwise function. */
#include "portable.h"

#define UNARY(name, value)                                                                         \
    KERNEL2(op_##name, in, out) {                                                                  \
        FOR_EACH(i, n) {                                                                           \
            real x = in[i];                                                                        \
            out[i] = (value);                                                                      \
        }                                                                                          \
    }
#define BINARY(name, value)                                                                        \
    KERNEL3(op_##name, left, right, out) {                                                         \
        FOR_EACH(i, n) {                                                                           \
            real x = left[i], y = right[i];                                                        \
            out[i] = (value);                                                                      \
        }                                                                                          \
    }

UNARY(acos, F(acos)(x))
UNARY(asin, F(asin)(x))
UNARY(atanh, F(atanh)(x))
UNARY(acosh, F(acosh)(x))
UNARY(log, F(log)(x))
UNARY(log10, F(log10)(x))
UNARY(log1p, F(log1p)(x))
UNARY(log2, F(log2)(x))
UNARY(sqrt, F(sqrt)(x))
UNARY(asinh, F(asinh)(x))
UNARY(atan, F(atan)(x))
UNARY(cbrt, F(cbrt)(x))
UNARY(ceil, F(ceil)(x))
UNARY(cos, F(cos)(x))
UNARY(cosh, F(cosh)(x))
UNARY(exp, F(exp)(x))
UNARY(exp2, F(exp2)(x))
UNARY(expm1, F(expm1)(x))
UNARY(floor, F(floor)(x))
UNARY(rint, F(rint)(x))
UNARY(sin, F(sin)(x))
UNARY(sinh, F(sinh)(x))
UNARY(tan, F(tan)(x))
UNARY(tanh, F(tanh)(x))
UNARY(trunc, F(trunc)(x))
UNARY(abs, F(fabs)(x))
UNARY(degrees, 180 / PI * x)
UNARY(radians, PI / 180 * x)
UNARY(reciprocal, 1 / x)
UNARY(sign, (real)((x > 0) - (x < 0)))
UNARY(square, (x * x))

BINARY(add, x + y)
BINARY(atan2, F(atan2)(x, y))
BINARY(divide, x / y)
BINARY(hypot, F(hypot)(x, y))
BINARY(multiply, (x * y))
BINARY(power, F(pow)(x, y))
BINARY(subtract, x - y)

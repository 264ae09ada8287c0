/* Compiles only while libbstore's declarations of the CUDA driver API agree with the toolkit's. */
#include "lib/cuda_driver.h"

#if __has_include(<cuda.h>)
#include <cuda.h>

#define SAME_FUNCTION(name, parameters)                                                            \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), unsigned parameters), #name);
#define SAME_CONSTANT(name, value) _Static_assert(CU_##name == (value), #name);
CUDA_FUNCTIONS(SAME_FUNCTION)
CUDA_CONSTANTS(SAME_CONSTANT)
#endif

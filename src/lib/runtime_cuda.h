/* What the CUDA back end offers besides its Runtime. */
#pragma once

#include "lib/bstore.h"

#pragma GCC visibility push(hidden)

/* Gives it the program's cudaGetLastError(), or NULL if the program does not use the CUDA runtime.
 * That is usually linked statically with hidden symbols, so it cannot be looked up by name. */
void bstore_cuda_use_runtime(bstore_error_getter *cuda_get_last_error);

#pragma GCC visibility pop

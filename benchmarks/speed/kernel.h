#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_BYTES = 65536 };

uint64_t fnv1a(const unsigned char *bytes, size_t count);

#ifdef __cplusplus
}
#endif

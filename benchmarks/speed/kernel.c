/* The kernel that both harnesses time, compiled once and apart from either. */
#include "kernel.h"

uint64_t fnv1a(const unsigned char *bytes, size_t count) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ bytes[i]) * 0x100000001b3;
    return hash;
}

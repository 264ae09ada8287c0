/* Files embedded at build time by scripts/embed: the schema, the site and what `init` writes. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* from the top of the source tree */
    const char *data; /* followed by a NUL */
    size_t size;
} Asset;

/* Ends with an empty one. */
extern const Asset ASSETS[];

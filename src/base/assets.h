/* Files that scripts/embed builds into the program: the store's schema, the site, and what `bstore
 * init` writes. */
#pragma once

#include <stddef.h>

/* One embedded file. Its texts last as long as the program. */
typedef struct {
    const char *path; /* from the top of the source tree */
    const char *data; /* followed by a NUL */
    size_t size;
} Asset;

/* All embedded files, followed by a row whose path is NULL. */
extern const Asset ASSETS[];

/* The table of back ends, which are the interfaces through which devices are used.
 *
 * To add one to the runner, define its Backend in a file backend_NAME.c and list that in backend.c.
 * Listing its devices and running kernels on them is the job of its runtime in src/lib.
 *
 * All that these functions return lasts as long as the program. */
#pragma once

#include "device/backend_row.h"

/* The back ends, in the order in which their devices are listed, followed by NULL. */
extern const Backend *const BACKENDS[];

/* Returns the back end of this name, or NULL. */
const Backend *backend_find(const char *name);

/* Returns the names of all back ends, followed by NULL. */
const char *const *backend_names(void);

/* Returns the variables by which any driver hides devices, each once, followed by NULL. */
const char *const *backend_mask_variables(void);

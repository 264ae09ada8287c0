/* Allocation, text formatting, the clock and fatal errors, for the rest of libbstore.
 *
 * libbstore runs inside users' processes, so it uses only the C library. Every symbol that its
 * files share starts with bstore_, so that it cannot collide with a user's in the static library,
 * and has hidden visibility, so that the shared library exports only what bstore.h declares.
 *
 * The functions here that allocate never return NULL: running out of memory ends the program. */
#pragma once

#include "lib/bstore.h"

#include <stdarg.h>

#define UNUSED __attribute__((unused))
#define HIDDEN __attribute__((visibility("hidden")))

#pragma GCC visibility push(hidden)

/* Prints the message to standard error and ends the process with status 2. No exit handlers run. */
_Noreturn void bstore_die(const char *format, ...) BSTORE_PRINTF(1);

/* Reallocates an array of `count` items to hold one more, which is zeroed, and returns it. `array`
 * may be NULL. The caller frees the result. */
void *bstore_grow(void *array, size_t count, size_t item_size);

/* Returns `size` zeroed bytes, which the caller frees. */
void *bstore_new(size_t size);

/* Returns the text that printf() would write in the "C" locale. The caller frees it. */
char *bstore_format(const char *format, ...) BSTORE_PRINTF(1);
char *bstore_vformat(const char *format, va_list arguments);

/* Frees `*target` and sets it to a copy of `text`, or to NULL if `text` is NULL. */
void bstore_set_text(char **target, const char *text);

/* Reads a number as strtod() does in the "C" locale. */
double bstore_parse_number(const char *text, char **end);

/* Returns the time of the monotonic clock. */
int64_t bstore_nanoseconds(void);

#pragma GCC visibility pop

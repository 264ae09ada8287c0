/* What every module uses: errors, limits and a loop over arrays. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Input beyond these is refused; docs/config.md lists them. */
#define LIMIT_CELLS 1000000
#define LIMIT_AXES 256
#define LIMIT_NAME_BYTES 4096
#define LIMIT_JSON_BYTES ((gsize)256 << 20)
#define LIMIT_JSON_DEPTH 1000
#define LIMIT_OUTPUT_BYTES ((gsize)64 << 10)

/* The "schema_version" of commands' output. Receipts and baselines have their own. */
#define SCHEMA_VERSION 1

/* Loops over a GPtrArray without NULLs: EACH(const Run, run, runs) { ... } */
// NOLINTBEGIN(bugprone-macro-parentheses): `Type` and `item` form a declaration.
#define EACH(Type, item, array)                                                                    \
    for (Type **item##_at = (Type **)(array)->pdata, *item = NULL;                                 \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && (item = *item##_at);   \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* Holds a mutex for the rest of a block. */
#define LOCK(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(mutex)

/* Sets a message that says what, where and what to do. Returns false, for `return error_set()`. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same for a failed system call: "cannot <action> <path>: <errno's text>". */
bool error_set_errno(GError **error, const char *action, const char *path);

/* The same where something to compare with is not there, which a gate may be told to forgive. */
bool error_set_absence(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_is_absence(const GError *error);

/* For sorting: -1, 0 or 1. */
static inline int order_numbers(double a, double b) {
    return (a > b) - (a < b);
}

/* Seconds on the monotonic clock. */
double clock_seconds(void);

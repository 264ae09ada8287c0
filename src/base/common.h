/* What every module uses: errors, limits and a loop over arrays. */
#pragma once

#include "base/error.h"

/* Input that is over one of these limits is refused. docs/config.md lists them. */
#define LIMIT_CELLS 1000000
#define LIMIT_AXES 256
#define LIMIT_ENVIRONMENTS 1000 /* the combinations of a matrix of Python packages */
#define LIMIT_NAME_BYTES 4096
#define LIMIT_JSON_BYTES ((gsize)256 << 20)
#define LIMIT_JSON_DEPTH 1000
#define LIMIT_OUTPUT_BYTES ((gsize)64 << 10) /* of a process's output, only the end is kept */

/* The "schema_version" of commands' output. Receipts and baselines have their own. */
#define SCHEMA_VERSION 1

/* Loops over a GPtrArray without NULLs: EACH(const Run, run, runs) { ... } */
// NOLINTBEGIN(bugprone-macro-parentheses): `Type` and `item` form a declaration.
#define EACH(Type, item, array)                                                                    \
    for (Type **item##_at = (Type **)(array)->pdata, *item = NULL;                                 \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && (item = *item##_at);   \
         item##_at++)

/* Loops over the keys and values of a GHashTable, in no order. `break` does not end this loop. */
#define EACH_ENTRY(Key, key, Value, value, table)                                                  \
    for (                                                                                          \
        struct {                                                                                   \
            GHashTableIter iterator;                                                               \
            void *key, *value;                                                                     \
        } key##_at,                                                                                \
        *key##_start = (g_hash_table_iter_init(&key##_at.iterator, table), &key##_at);             \
        g_hash_table_iter_next(&key##_start->iterator, &key##_at.key, &key##_at.value);)           \
        for (Key *key G_GNUC_UNUSED = key##_at.key; key; key = NULL)                               \
            for (Value *value G_GNUC_UNUSED = key##_at.value; key; key = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* Holds a mutex for the rest of a block. */
#define LOCK(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(mutex)

/* Returns -1, 0 or 1 as `a` is less than, equal to or greater than `b`. */
static inline int order_numbers(double a, double b) {
    return (a > b) - (a < b);
}

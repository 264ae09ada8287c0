/* A parallel for loop, for work that reads a store. */
#pragma once

#include "store/store.h"

/* The body of the loop. Several threads call it at once, each with a read-only Store of its own and
 * all with the same `data`. It returns false after setting `error`, which is never NULL. */
typedef bool ParallelFn(Store *store, guint index, void *data, GError **error);

/* Calls `function` for each index below `count`, in any order and on all cores, and waits for the
 * calls to end. After a failure no more calls are started, and one of the errors is reported.
 * `store` gives only the path of the file. */
bool store_parallel_for(const Store *store, guint count, ParallelFn *function, void *data,
                        GError **error);

/* Shares pieces of work that read a store among all cores. */
#pragma once

#include "store/store.h"

/* Each thread has a connection of its own. */
typedef bool ParallelFn(Store *store, guint piece, void *data, GError **error);

/* Does the pieces from 0 up to `count`, in any order, until one fails. */
bool store_parallel_for(const Store *store, guint count, ParallelFn *function, void *data,
                        GError **error);

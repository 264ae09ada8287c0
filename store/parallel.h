/* Shares pieces of work that read a store among all cores. */
#pragma once

#include "store/store.h"

/* Each thread has a connection of its own. */
typedef bool Chore(Store *store, guint piece, void *data, GError **error);

/* Does the pieces from 0 up to `count`, in any order, until one fails. */
bool crew_work(const Store *store, guint count, Chore *chore, void *data, GError **error);

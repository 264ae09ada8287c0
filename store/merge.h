/* `bstore merge`: adds one store to another. */
#pragma once

#include "store/store.h"

/* Adds all of a store that verifies, and nothing of one that does not. */
bool store_merge(Store *store, const char *path, WriteCounts *written, GError **error);

/* `bstore merge`: adds the contents of one store to another. */
#pragma once

#include "store/store.h"

/* Adds all notes and runs of the store at `path` to `store`, as recorded and with their commits,
 * and increases the totals in `written`. Nothing is added unless that store passes store_verify().
 *
 * It writes in several transactions. After a failure, merging again adds what is still missing. */
bool store_merge(Store *store, const char *path, WriteCounts *written, GError **error);

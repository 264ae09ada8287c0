/* Brings a store of an earlier format up to date. This header is private to store/. */
#pragma once

#include "store/store.h"

/* The SQL scripts that each take a store to the next format, followed by NULL. The first script
 * takes format 1 to format 2. */
extern const char *const MIGRATIONS[];

/* Returns the format that a store has after all the scripts of such a list. */
int migrate_latest_format(const char *const *migrations);

/* Runs the scripts that the store has not had yet, all in one transaction. With `in_place` it
 * changes the store's file, after copying that to PATH.format-N. Otherwise it leaves the file
 * alone, and switches the store to a temporary copy. */
bool migrate_store(Store *store, bool in_place, const char *const *migrations, GError **error);

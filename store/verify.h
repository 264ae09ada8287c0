/* `bstore verify`: checks that a store still holds what was added to it. */
#pragma once

#include "store/store.h"

/* Returns what store_load_recorded_run() does, but also fails if the run does not match its digest.
 * The message of any error starts by naming the run. */
Run *store_load_verified_run(Store *store, const Run *listed, GError **error);

/* The outcome of store_verify(). */
typedef struct {
    guint runs;      /* that were checked */
    guint64 results; /* in the runs that passed */
    GStrv problems;  /* a sentence for each, and empty for a sound store; the caller frees it */
} Verification;

/* Checks the structure of the database, the notes, and the digest of every run. It cannot fail: an
 * error in reading the store is one of the problems. */
Verification store_verify(Store *store);

/* `bstore verify`: checks that a store still holds what was added to it. */
#pragma once

#include "store/store.h"

/* Returns what store_load_recorded_run() does, but also fails if the run does not match its digest.
 * The message of any error starts by naming the run. */
Run *store_load_verified_run(Store *store, const Run *listed, GError **error);

/* The outcome of store_verify(). */
typedef struct {
    guint runs;        /* that were checked */
    guint64 results;   /* in the runs that passed */
    GStrv problems;    /* a sentence for each, and empty for a sound store; the caller frees it */
    guint rebuildable; /* how many of the problems store_rebuild() would mend */
} Verification;

/* Checks the structure of the database, the notes, the digest of every run, the checksum of every
 * commit, and the tables that are derived from the runs and the notes. It cannot fail: an error in
 * reading the store is one of the problems. */
Verification store_verify(Store *store);

/* Makes the derived tables again, and drops what is damaged of the commits. `true_commits`, an
 * array of Commit, replace those of the store. No run or note changes. */
bool store_rebuild(Store *store, const GPtrArray *true_commits, GError **error);

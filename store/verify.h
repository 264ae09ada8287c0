/* Checks that a store holds what was added to it. */
#pragma once

#include "store/store.h"

/* store_recorded_run(), where a run that does not match its digest is an error too. */
Run *store_verified_run(Store *store, const Run *listed, GError **error);

typedef struct {
    guint runs;
    guint64 results;
    GStrv problems;
} Verification;

/* Checks the database, the notes and every run. An error is a problem too. */
Verification store_verify(Store *store);

/* What a store holds, revision by revision. */
#pragma once

#include "store/store.h"
#include "work/filter.h"

/* A commit as it was measured clean, or with one set of uncommitted changes. */
typedef struct {
    Commit *commit;
    const char *diff;
    GPtrArray *runs; /* Run, oldest first and without results */
} Revision;

/* Those that have runs in the filter's contexts, parents first. */
GPtrArray *history_revisions(Store *store, const Filter *filter, GError **error);

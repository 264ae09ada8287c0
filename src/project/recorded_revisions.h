/* What a store holds, revision by revision. */
#pragma once

#include "project/filter.h"
#include "store/store.h"

/* A commit as it was measured clean, or with one set of uncommitted changes. */
typedef struct {
    Commit *commit;
    const char *diff;
    GPtrArray *runs; /* Run, oldest first and without results */
} Revision;

/* Those that have runs in the filter's contexts, parents first. */
GPtrArray *query_revisions(Store *store, const Filter *filter, GError **error);

/* The runs that the arguments of `export` and `rm` name. */
#pragma once

#include "project/filter.h"
#include "project/project.h"

/* Those in view of a revision or range, or with NULL of any, in the filter's contexts. */
GPtrArray *query_runs(Project *project, const char *revision, const Filter *filter, GError **error);

/* A commit as it was measured clean, or with one set of uncommitted changes. */
typedef struct {
    Commit *commit;
    const char *diff;
    GPtrArray *runs; /* Run, oldest first and without results */
} Revision;

/* Those that have runs in the filter's contexts, parents first. */
GPtrArray *query_revisions(Store *store, const Filter *filter, GError **error);

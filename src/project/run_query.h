/* The runs that the arguments of `export` and `rm` name. */
#pragma once

#include "project/filter.h"
#include "project/project.h"

/* Those in view of a revision or range, or with NULL of any, in the filter's contexts. */
GPtrArray *query_runs(Project *project, const char *revision, const Filter *filter, GError **error);

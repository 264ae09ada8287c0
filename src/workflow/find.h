/* The work of `bstore find`: it bisects a range of the project's commits, with comparisons that
 * come from the store or from building and measuring. */
#pragma once

#include "measure/invocation.h"
#include "workflow/bisect.h"

/* `range` is "GOOD..BAD". All that it measures is recorded, so a second search can reuse it. */
BisectResult *find_regression(Project *project, const MeasureRequest *request, const char *range,
                              GError **error);

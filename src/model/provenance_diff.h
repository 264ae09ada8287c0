/* Finds what, other than the code, differs between two runs and may have moved a result. */
#pragma once

#include "base/json.h"

/* Returns a sentence for each such difference between the provenance of two runs, such as "the
 * kernel differs: 6.1, then 6.8". With `redact`, the sentences name no path or command. */
GStrv provenance_differences(const cJSON *old, const cJSON *new, bool redact);

/* The circumstances of a run, and how those of two runs differ. docs/output.md lists the fields. */
#pragma once

#include "suite/plan.h"

/* Adds that of the host, the device and the build. `hashes` is a cache from path to SHA-256, both
 * owned, that may be shared while files stay as they are. */
bool provenance_describe(cJSON *provenance, const Suite *suite, const Device *device,
                         const Plan *plan, GHashTable *hashes, GError **error);

/* The compilers and flags that bstore's own environment sets for every build, as JSON. */
char *provenance_inherited_flags(void);

/* Whether two environments set different compiler flags, and yet measured the same programs. */
bool provenance_missed_rebuild(const cJSON *a, const cJSON *b);

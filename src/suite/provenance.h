/* Records the circumstances of a run: its host, device, build, programs and inputs.
 * docs/output.md lists the fields. */
#pragma once

#include "suite/plan.h"
#include "suite/suite.h"

/* Adds those facts to a run's provenance. It fails when an input of a planned cell cannot be read.
 * `hashes` caches the SHA-256 of each path, and owns its keys and values. It may be shared for as
 * long as the files do not change. */
bool provenance_describe(cJSON *provenance, const Suite *suite, const Device *device,
                         const Plan *plan, GHashTable *hashes, GError **error);

/* Returns, as JSON, the compilers and flags that every build inherits from bstore's environment. */
char *provenance_inherited_flags(void);

/* Whether two runs set different compiler flags and yet measured identical programs, which suggests
 * that one of them was not rebuilt. */
bool provenance_missed_rebuild(const cJSON *a, const cJSON *b);

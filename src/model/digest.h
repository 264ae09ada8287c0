/* The SHA-256 of a run's canonical form, which docs/formats.md defines. */
#pragma once

#include "model/record.h"

char *run_digest(const Run *run);

/* For an imported run: gives it an id that follows from its content, so that a second import adds
 * nothing, and its digest. `started` then takes the place of the start that its file told. */
void run_assign_content_id(Run *run, gint64 started);

char *json_digest(const cJSON *value);

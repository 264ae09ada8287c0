/* Digests, by which damage to a run or note is detected. A digest is the SHA-256 of a canonical
 * form that docs/formats.md defines, in hexadecimal. */
#pragma once

#include "model/record.h"

/* Returns the digest of the run and its results, whatever their order. The caller frees it. */
char *run_digest(const Run *run);

/* Gives an imported run an id that is derived from its content, so that importing it again adds
 * nothing. It also sets the run's invocation and digest.
 *
 * The id covers the start time that the run came with, which may be 0 for unknown. After that,
 * `started` becomes the run's start time. */
void run_assign_content_id(Run *run, gint64 started);

/* Returns the digest of a JSON value, whatever the order of its objects' keys. The caller frees
 * it. */
char *json_digest(const cJSON *value);

/* What is needed of airspeed velocity's formats outside their importer. */
#pragma once

#include "base/json.h"

/* Whether the document, which may be NULL, is asv's machine.json, benchmarks.json or asv.conf.json.
 * These lie among result files, but hold no results. */
bool asv_is_metadata_file(const cJSON *json);

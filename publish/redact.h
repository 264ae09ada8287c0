/* What `publish --redact` lets through. Fields pass only where they are listed, so that a new one
 * is private until someone decides otherwise. */
#pragma once

#include "history/timeline.h"
#include "store/scan.h"

/* These give a copy with only the fields that name no host, path or command. */
cJSON *redact_provenance(const cJSON *provenance);
cJSON *redact_details(const cJSON *details);

/* Lends a state's reason, or what stands for it. */
const char *redact_reason(const ResultState *state);

/* Numbers the machines that may be named after their hosts, and the environments that asv names
 * after an interpreter's path. */
void redact_contexts(const Timeline *timeline);

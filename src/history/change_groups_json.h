/* Writes groups of change points as JSON. docs/output.md lists the fields. */
#pragma once

#include "base/json.h"
#include "history/timeline.h"

/* Returns the document that `bstore regressions --format json` prints for an array of ChangeGroup.
 * It has the groups under "events", and their change points under "steps" and "unconfirmed". The
 * caller frees it. */
cJSON *change_groups_to_json(const GPtrArray *groups, const Timeline *timeline);

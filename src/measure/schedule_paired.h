/* Measures two builds side by side in one context, until each cell has its verdict. */
#pragma once

#include "measure/invocation.h"

typedef enum {
    UNTIL_SETTLED,
    UNTIL_SPENT /* to the last pair that the protocol allows */
} StopCondition;

/* Adds a run to the invocation for each side that has cells, the old one first. The caller holds
 * the device's lock. */
bool schedule_paired(Invocation *invocation, const RunSpec *base, const RunSpec *head,
                     StopCondition until, GError **error);

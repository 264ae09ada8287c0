/* Measures two builds side by side in one context, until each cell has its verdict. */
#pragma once

#include "measure/invocation.h"

typedef enum {
    UNTIL_SETTLED,
    UNTIL_SPENT /* to the last pair that the protocol allows */
} Until;

/* Adds a run to the invocation for each side that has cells, the old one first. The caller holds
 * the device's lock. */
bool pairing_run(Invocation *invocation, const Stop *base, const Stop *head, Until until,
                 GError **error);

/* How many contexts shared the error rate with that of a paired run. */
guint pairing_contexts(const Run *run);

/* The scheduler for two builds. In each pass it gives every open cell one more pair, so that a
 * cell's pairs are spread over time, and then asks the stopping rule which cells may end. */
#pragma once

#include "measure/invocation.h"

typedef enum {
    UNTIL_VERDICT, /* a cell ends at the first look that decides all its metrics */
    UNTIL_LIMIT    /* a cell gets all the pairs that the settings and the budget allow */
} StopCondition;

/* Measures two run specs of one context. It adds a run to the invocation for each side that has
 * cells, the old one first. An interrupt is an error, but the pairs taken until then are stored as
 * partial runs. */
bool schedule_paired(Invocation *invocation, const RunSpec *old, const RunSpec *new,
                     StopCondition condition, GError **error);

/* Does that UNTIL_VERDICT for a spec and its old side. It suits RunSpecCallbacks whose data is the
 * invocation. */
bool schedule_paired_spec(const RunSpec *spec, void *invocation, GError **error);

/* The scheduler for one build. It makes several passes over the suite, and gives each cell a share
 * of its rounds in each pass. A spell of noise then costs every cell one round, and no cell all. */
#pragma once

#include "measure/invocation.h"

/* Measures a run spec, and adds its run to the invocation. An interrupt is an error, but the rounds
 * taken until then are stored as a partial run. */
bool schedule_single(Invocation *invocation, const RunSpec *spec, GError **error);

/* Is to be called with the RunSpecs of one build, before the first of them is measured. It says how
 * long they will take, unless that is brief. */
void schedule_single_announce(Invocation *invocation, const GPtrArray *specs);

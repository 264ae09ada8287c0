/* Finds steps in the levels that were fitted to pairings. Those come with intervals of their own,
 * so one pairing can show a step, where recorded values need several on each side. */
#pragma once

#include "history/stretch.h"

/* Appends a FoundStep to `found` for each. */
void paired_steps_find(const Stretch *stretch, GArray *found);

/* Whether pairings show that the commits around a step of recorded values differ by less than that.
 * It was then the machine that changed. */
bool paired_steps_contradict(const Stretch *stretch, const FoundStep *found);

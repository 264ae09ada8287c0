/* Finds the steps of a stretch. The points of each Evidence are searched by themselves, so that a
 * change in the way of measuring is never taken for a step. The findings are then joined. */
#pragma once

#include "history/stretch.h"

/* Returns the FoundSteps, oldest first. A step that was found in several ways is given once, and
 * one that more precise points contradict is left out. */
GArray *stretch_find_steps(const Stretch *stretch);

/* Finds the results of a run that are too fast to have done their declared work; see
 * model/implausible.h. docs/devices.md gives the rules and their limits. */
#pragma once

#include "model/peaks.h"
#include "suite/plan.h"

/* Gives each result of such a cell its reason, and returns the number of those cells. The run has
 * the summarised results of the plan. `peaks` may be all zeros. */
guint plausibility_check(Run *run, const Plan *plan, const Device *device,
                         const DevicePeaks *peaks);

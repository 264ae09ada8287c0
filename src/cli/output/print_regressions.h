/* Steps, event by event. */
#pragma once

#include "cli/options/options.h"
#include "history/regressions.h"
#include "workflow/bisect.h"

void print_regressions(const Regressions *regressions, Format format);

void print_bisection(const BisectResult *outcome, Format format);

/* Steps, event by event. */
#pragma once

#include "cli/options/options.h"
#include "history/regressions.h"
#include "workflow/bisect.h"

void print_regressions(const Regressions *regressions, Format format);

void print_finding(const Finding *finding, Format format);

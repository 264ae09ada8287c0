/* Steps, event by event. */
#pragma once

#include "cli/options/options.h"
#include "history/regressions.h"

void print_regressions(const Regressions *regressions, Format format);

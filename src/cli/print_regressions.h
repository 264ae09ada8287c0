/* Steps, event by event. */
#pragma once

#include "cli/options.h"
#include "work/find.h"
#include "work/regressions.h"

void print_regressions(const Regressions *regressions, Format format);

void print_finding(const Finding *finding, Format format);

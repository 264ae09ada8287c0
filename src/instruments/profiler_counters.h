/* The processor's own counters. They give totals only, so their profile has a single stack. The
 * helper bstore-count, which is count_main.c, opens them. */
#pragma once

#include "instruments/profiler.h"

extern const Profiler COUNTERS_PROFILER;

/* Whether the kernel lets this user count instructions. Most virtual machines have no counters. */
bool counters_are_available(void);

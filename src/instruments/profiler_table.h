/* The profilers that bstore knows, and which of them suits a cell best. */
#pragma once

#include "instruments/profiler.h"

/* The values of --with, followed by NULL. */
const char *const *profiler_names(void);

/* Lends the profiler of such a name, in any case of letters, or gives NULL. */
const Profiler *profiler_find(const char *name);

/* Returns the profilers to try for a cell, best first and followed by NULL. The array borrows them.
 * Callgrind is best for native code, unless a call takes so long that it would be too slow. */
GPtrArray *profilers_for(bool is_python, double call_seconds);

/* Lends the tool that counts a cell's instructions: the processor's counters where the kernel gives
 * them and they can see the loop, and otherwise Callgrind. */
const Profiler *counter_for(LoopBounds bounds);

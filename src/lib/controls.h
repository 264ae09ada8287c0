/* The controls of undisturbed sampling: two fixed loops, and the scheduler's counts, which are read
 * between short samples. bstore decides from them which samples nothing disturbed, as
 * docs/sampling.md describes.
 *
 * The worker for asv's suites loads this module as bstore-controls.so, and repeats the layout of
 * the struct. It therefore uses nothing else of libbstore. */
#pragma once

#include <stdbool.h>

#ifndef CONTROLS_ARE_SHARED
#pragma GCC visibility push(hidden)
#endif

/* All members are doubles, and times are in seconds. A zeroed one is ready for the first reading.
 */
typedef struct {
    /* How long the two loops took at the latest reading. */
    double chain; /* dependent multiplications, which follow the clock rate alone */
    double wide;  /* independent instructions, which slow down when the core is shared */

    /* What happened between the latest two readings. */
    double lost;          /* the time for which something else had this thread's processor */
    double waits;         /* how often the thread gave the processor up, as to sleep or to read */
    double other_threads; /* the CPU time of the process's other threads, over that of this one */

    /* The totals at the latest reading. */
    double wall, thread_cpu, process_cpu, voluntary_switches, involuntary_switches;
} Controls;

/* Takes a reading, which lasts about 15 microseconds. Returns false, and changes nothing, on an
 * architecture for which there are no loops. */
bool bstore_controls_read(Controls *controls);

#ifndef CONTROLS_ARE_SHARED
#pragma GCC visibility pop
#endif

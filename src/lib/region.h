/* Tells profilers which parts of a process are the timed ones. docs/formats.md describes what each
 * tool is told. Without a profiler, these functions have no effect.
 *
 * A profiled sample is a begin and an end, with any number of enters and leaves between them. Each
 * such sample replaces the one before.
 *
 * The worker for asv's suites loads this module from bstore-controls.so. It therefore uses nothing
 * else of libbstore. */
#pragma once

#ifndef CONTROLS_ARE_SHARED
#pragma GCC visibility push(hidden)
#endif

/* The file that gets two 64-bit times for each region, in nanoseconds of CLOCK_MONOTONIC. */
#define REGIONS_VARIABLE "BSTORE_REGIONS"

/* The named pipe on which `perf record` takes commands. */
#define PERF_CONTROL_VARIABLE "BSTORE_PERF_CONTROL"

/* The descriptor of the leader of a group of hardware counters. */
#define COUNTERS_VARIABLE "BSTORE_COUNTERS"

void bstore_region_begin(void);
void bstore_region_enter(void);
void bstore_region_leave(void);
void bstore_region_end(void);

#ifndef CONTROLS_ARE_SHARED
#pragma GCC visibility pop
#endif

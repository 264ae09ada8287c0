/* Reads the samples that `perf script` prints. */
#pragma once

#include "instruments/call_tree.h"

/* A span of time, in nanoseconds of CLOCK_MONOTONIC. */
typedef struct {
    gint64 start, end;
} Region;

/* Adds each sample that lies in one of the `regions`, which are in order, with a count of 1. Where
 * `regions` is NULL, it adds all. The text must have the fields time, ip, sym and dso, with call
 * chains and nanoseconds. The frames' addresses are offsets in the files of their objects. */
bool perf_script_read(const char *text, const GArray *regions, CallTree *tree, GError **error);

/* Returns the time of the text's last sample, or 0. */
gint64 perf_script_last_time(const char *text);

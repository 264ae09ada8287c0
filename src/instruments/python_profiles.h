/* Reads the profiles of Python's functions. */
#pragma once

#include "instruments/call_tree.h"

/* Reads the call graph that src/worker/bstore_regions.py writes from cProfile, with counts in
 * nanoseconds. cProfile knows only each function's direct callers, so a function's time is shared
 * among its stacks in proportion to what each caller's calls of it took. */
bool cprofile_read(const char *text, CallTree *tree, GError **error);

/* Reads py-spy's "raw" format. It keeps the samples that lie in the timed loop. */
bool py_spy_read(const char *text, CallTree *tree, GError **error);

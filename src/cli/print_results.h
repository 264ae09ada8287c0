/* Results as `run` and `show` print them. */
#pragma once

#include "cli/options.h"

/* Prints `results`, which are in display order, in the options' format. With `by_run` they are so
 * within each run, and each run has a table of its own. `title` may be NULL. */
void print_results(const GPtrArray *results, const Options *options, const char *title,
                   bool by_run);

/* Those of the runs' results that pass the filter, ready for print_results() by run. */
GPtrArray *results_of_runs(const GPtrArray *runs, const Filter *filter);

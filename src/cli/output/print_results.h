/* Results as `run` and `show` print them. */
#pragma once

#include "cli/options/options.h"

typedef struct {
    const char *title;         /* may be NULL */
    const GPtrArray *results;  /* in display order; with `by_run`, so within each run */
    const GPtrArray *failures; /* the runs that did not build */
    bool by_run;               /* each run has a table of its own */
} Listing;

void print_results(const Listing *listing, const Options *options);

/* Those of the runs' results that pass the filter, ready for print_results() by run. */
GPtrArray *results_of_runs(const GPtrArray *runs, const Filter *filter);

/* Lends those that did not build, on the filter's machine and in its environments. */
GPtrArray *failures_of_runs(const GPtrArray *runs, const Filter *filter);

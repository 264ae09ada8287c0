/* Prints results as `run` and `show` do, in any format. */
#pragma once

#include "cli/options/options.h"
#include "project/filter.h"

/* What to print. It borrows everything. */
typedef struct {
    const char *title;         /* a line above the tables, or NULL */
    const GPtrArray *results;  /* Result, in display order; with `by_run`, one run after another */
    const GPtrArray *failures; /* Run: the builds that failed */
    bool by_run;               /* each run gets a table of its own, rather than each context */
    Store *store;              /* that has the peaks of the devices, or NULL */
} ResultListing;

/* Prints the listing on stdout. The options give the format, and whether samples are included. Text
 * and Markdown show derived and diagnostic metrics only if the options ask for them; JSON and CSV
 * have every result. */
void print_results(const ResultListing *listing, const Options *options);

/* Returns a new array that borrows the results which pass the filter, one run after another, as a
 * listing `by_run` needs them. It sorts the results of each run in place. */
GPtrArray *results_of_runs(const GPtrArray *runs, const Filter *filter);

/* Returns a new array that borrows the runs whose build failed, if their machine and environment
 * pass the filter. Such a run has no device, so the filter's devices do not apply. */
GPtrArray *failures_of_runs(const GPtrArray *runs, const Filter *filter);

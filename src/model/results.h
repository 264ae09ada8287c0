/* Lists of results that belong to runs. */
#pragma once

#include "model/record.h"

/* Into display order; results of one series keep theirs. */
void results_sort(GPtrArray *results);

/* For hash tables of results: the same cell in the same context, whatever the metric. */
guint result_cell_hash(gconstpointer result);
gboolean result_cell_equal(gconstpointer a, gconstpointer b);

/* Puts runs that are oldest first in the order for results_current(): those that only measured the
 * machine's noise, or served a search, give way to all others. */
bool run_is_auxiliary(const Run *run);
void runs_rank(GPtrArray *runs);

/* Lends those of one revision's runs, given oldest first, that did not build and were the last try
 * on their machine and in their environment. */
GPtrArray *runs_unbuilt(const GPtrArray *runs);

/* Whether a cell's result in a newer run hides a result of the same cell in an earlier run. It does
 * unless both are STATUS_OK: a failure hides earlier values, and values hide an earlier failure. */
static inline bool status_hides_earlier(Status newest, Status earlier) {
    return newest != STATUS_OK || earlier != STATUS_OK;
}

/* Those that count, of one revision's results given oldest first: the newest of each series. A
 * cell's status is that of its newest run, so a failure hides earlier values, and values hide an
 * earlier failure. The list lends them. */
GPtrArray *results_current(const GPtrArray *results);

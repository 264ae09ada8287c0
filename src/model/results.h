/* Lists of runs and of their results: their order, and which results are current where a revision
 * was measured more than once. Every result here must belong to a run. */
#pragma once

#include "model/record.h"

/* Sorts results for display, by result_order(). Results of one series keep their order. */
void results_sort(GPtrArray *results);

/* For hash tables of results. Two are equal if they are of the same cell in the same context,
 * whatever their metrics. */
guint result_cell_hash(gconstpointer result);
gboolean result_cell_equal(gconstpointer a, gconstpointer b);

/* Returns a table from each cell of the run to an array of its results, in the run's order. The
 * table borrows the cells and the results. */
GHashTable *run_results_by_cell(const Run *run);

/* Whether `calibrate`, `find` or --settle recorded the run. Any ordinary run of the revision, even
 * an older one, takes precedence over it. */
bool run_is_auxiliary(const Run *run);

/* Returns a number that is higher for a run that takes precedence over another. */
int run_precedence(const Run *run);

/* Takes runs in the order of their age, oldest first, and moves to the front the interrupted
 * ones, and after them the auxiliary ones. results_current() then treats those as older than the
 * others. */
void runs_sort_by_precedence(GPtrArray *runs);

/* Likewise moves the runs of pairings to the front. */
void runs_put_paired_first(GPtrArray *runs);

/* Of the runs of one revision, given oldest first, returns those whose build failed and was not
 * tried again on the same machine in the same environment. The new array borrows them. */
GPtrArray *runs_with_failed_build(const GPtrArray *runs);

/* Whether one of the runs is of this machine and this environment. */
bool runs_have_environment(const GPtrArray *runs, const char *machine, const char *environment);

/* Whether a cell's result in a newer run hides a result of the same cell in an earlier run. It does
 * unless both are STATUS_OK: a failure hides earlier values, and values hide an earlier failure. */
static inline bool status_hides_earlier(Status newest, Status earlier) {
    return newest != STATUS_OK || earlier != STATUS_OK;
}

/* Of the results of one revision, given oldest first, returns the current ones, newest first. A
 * result is current if it is the newest of its series, unless the newest run of its cell hides it
 * by status_hides_earlier(). The new array borrows them. */
GPtrArray *results_current(const GPtrArray *results);

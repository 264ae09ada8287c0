/* Decides whether a series is still being measured, or is *retired*.
 *
 * A run may lack a cell because the cell has left the suite, or because it was not asked for. So
 * only runs that may have been of the whole suite count against a series. docs/regressions.md gives
 * the rule. */
#pragma once

#include "history/series.h"
#include "history/timeline.h"

typedef struct Retirement Retirement;

/* It borrows the timeline, which must have its branches. */
Retirement *retirement_new(const Timeline *timeline);
void retirement_free(Retirement *retirement);

/* How the history of a series ends on one branch. */
typedef struct {
    /* The last commit that has a point of it, or at which its cell was skipped or failed. */
    guint last_index;
    bool is_retired;
} SeriesEnd;

/* The series must have a point in the branch's history. Threads may call this at once. */
SeriesEnd retirement_find_end(const Retirement *retirement, const Series *series, guint branch);

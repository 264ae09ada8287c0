/* Finds the change points of a series, and says what has become of each. The manual and the output
 * call a change point a "step".
 *
 * This module divides a series into stretches, one for each branch and each version of its
 * benchmark, and has step_search.h search each. */
#pragma once

#include "config/config.h"
#include "history/history.h"
#include "history/series.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "model/note.h"
#include "model/record.h"
#include "stats/steps.h"

/* A branch's own points are judged against this many points from before its fork. */
enum { POINTS_SEARCHED_BEFORE_FORK = 60 };

/* What has become of a change point. The order is from the most urgent to the least. */
typedef enum {
    STEP_STANDING,    /* the series has not returned to its earlier level */
    STEP_UNCONFIRMED, /* only the latest result differs, so it may be a spike */
    STEP_ACCEPTED,    /* it is a standing regression that a note declares intended */
    STEP_RETIRED,     /* it would stand, but the series is no longer measured */
    STEP_FIXED,       /* the series has returned to its earlier level */
    STEP_OUTDATED,    /* the benchmark's version has changed since */
    STEP_MERGED,      /* it is on a branch that is merged, or the main branch has the same step */
    STEP_ABANDONED,   /* it is on a branch that is gone */
} StepStatus;

/* The names of those in the output, followed by NULL. */
extern const char *const STEP_STATUS_NAMES[];

/* Whether a regression with this status still needs someone's attention. */
static inline bool step_status_is_open(StepStatus status) {
    return status == STEP_STANDING || status == STEP_UNCONFIRMED;
}

/* A commit at which one series moved to a new level. It holds a reference to its cell, and borrows
 * its metric and its note from the History. It does not depend on the Series. */
typedef struct {
    Cell *cell;
    const Metric *metric;
    guint context, branch;

    guint commit_index;   /* the first commit at the new level */
    guint previous_index; /* the series' last commit at the old level */
    /* With about 80% confidence, the commit responsible is later than the commit at `likely_after`,
     * and no later than the one at `likely_by`. */
    guint likely_after, likely_by;
    guint fixed_index; /* with STEP_FIXED, the commit at which the series returned */
    guint last_index;  /* the last commit of the branch at which the series was measured */

    Step step;         /* the two levels and their ratio */
    Evidence evidence; /* how those were measured */
    bool is_regression;
    StepStatus status;
    const Note *acceptance; /* the note that accepts it, or NULL */
} ChangePoint;

/* Returns an empty array of ChangePoint, which releases the cells of its elements. */
GArray *change_point_array_new(void);

/* Moves all elements of one such array to the end of another. */
void change_point_array_move(GArray *to, GArray *from);

/* Returns the absolute logarithm of the ratio between the two levels, by which changes in either
 * direction can be ranked. It is infinite for a change from, to or through zero. */
double change_point_size(const ChangePoint *change_point);

/* Returns the text by which an acceptance names the change point's series. The caller frees it. */
char *change_point_series_name(const ChangePoint *change_point, const Timeline *timeline);

/* What the searches of all series have in common. */
typedef struct ChangeDetector ChangeDetector;

/* Returns a detector that takes its thresholds from `config`. It borrows its arguments. */
ChangeDetector *change_detector_new(const History *history, const Config *config);
void change_detector_free(ChangeDetector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeDetector, change_detector_free)

/* Returns the series' change points on all branches, in an array from change_point_array_new(). One
 * that branches share with the main branch is given once. Threads may call this at once. */
GArray *change_detector_search(const ChangeDetector *detector, const Series *series);

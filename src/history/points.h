/* The points of a series, and the ways in which they were measured.
 *
 * One commit may have been measured in several ways, whose values differ for the same code. Each
 * way therefore has points of its own, among which steps are sought. The series shows the best. */
#pragma once

#include "history/pairings.h"
#include "stats/levels.h"

/* How a value was measured, from the most precise to the least. EVIDENCE_NAMES has the names that
 * the output gives as its "method", followed by NULL. */
typedef enum {
    EVIDENCE_PAIRED,      /* fitted to the ratios of pairings, and scaled to other values */
    EVIDENCE_UNDISTURBED, /* the undisturbed samples of an ordinary run */
    EVIDENCE_SHARED_CORE, /* its samples at the shared level of crowding */
    EVIDENCE_PLAIN,       /* plain samples, or a result that was imported */
    EVIDENCE_SHORT,       /* the short samples of one side of a pairing */
    EVIDENCE_COUNT
} Evidence;
extern const char *const EVIDENCE_NAMES[];

/* Returns the Evidence that the values of a metric are for their time, if it is one of those two
 * companions. Otherwise returns EVIDENCE_PLAIN. */
Evidence evidence_of_metric(const Metric *metric);

enum { UNKNOWN_SHARE = G_MAXUINT8 };

/* A series at one commit. Its small members keep it to 32 bytes. */
typedef struct {
    double value; /* NaN if the cell gave none */
    const ResultState *state;
    float low, high; /* the value's interval, or NaN */
    guint commit_index;
    guint16 run;         /* that measured it, as an index into its commit's `runs` */
    guint8 evidence : 4; /* an Evidence */
    /* The Evidence that it can be compared with. That is its own, unless it is EVIDENCE_PAIRED: the
     * basis is then that of the values to which it was scaled. */
    guint8 basis : 4;
    guint8 disturbed_pct; /* the share of its run's short samples, or UNKNOWN_SHARE */
} Point;

/* Each array has Points in the order of the timeline, or is NULL where there are none. */
typedef struct {
    GArray *of[EVIDENCE_COUNT];
    LevelFit *fit; /* whose nodes are the points of EVIDENCE_PAIRED, or NULL */
} PointsByEvidence;

/* `current` has the result that stands for the series at each commit, where those of paired runs
 * are marked EVIDENCE_SHORT. `companions` has the points of its companions, at their Evidence, and
 * `paired` is from pairings_of_series(). Any of those may be NULL.
 *
 * It fills `sorted`, and returns a new reference to an array with the best point at each commit. */
GArray *points_sort(GArray *current, GArray *const companions[EVIDENCE_COUNT], const GArray *paired,
                    PointsByEvidence *sorted);
void points_by_evidence_clear(PointsByEvidence *sorted);

/* Returns the index of the first point that is not before a commit, or else their number. */
guint points_seek(const GArray *points, guint commit_index);

/* Returns the index of the first point from `index` on that is in a branch's history, or else their
 * number. It skips what lies between the fork and the branch's own commits without looking at it.
 */
guint points_next_on_branch(const GArray *points, guint index, const Timeline *timeline,
                            guint branch);

/* Returns the index from which a branch's history has `count` points up to its fork, or all that
 * there are. */
guint points_before_fork(const GArray *points, guint count, const Timeline *timeline, guint branch);

/* Loops over the points from an index on that are in a branch's history. */
// NOLINTBEGIN(bugprone-macro-parentheses): `point` is a declaration.
#define EACH_POINT_ON_BRANCH(point, points, first, timeline, branch)                               \
    for (guint point##_index = points_next_on_branch(points, first, timeline, branch);             \
         point##_index < (points)->len;                                                            \
         point##_index = points_next_on_branch(points, point##_index + 1, timeline, branch))       \
        for (const Point *point = point_at(points, point##_index); point; point = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* Lends the point at a commit, or gives NULL. `points` may be NULL. */
const Point *points_find(const GArray *points, guint commit_index);

static inline const Point *point_at(const GArray *points, guint index) {
    return &g_array_index(points, Point, index);
}

/* Whether the point has a value that may be judged. */
bool point_is_ok(const Point *point);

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
    guint8 evidence; /* an Evidence */
    /* The Evidence that it can be compared with. That is its own, unless it is EVIDENCE_PAIRED: the
     * basis is then that of the values to which it was scaled. */
    guint8 basis;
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

/* Lends the point at a commit, or gives NULL. `points` may be NULL. */
const Point *points_find(const GArray *points, guint commit_index);

static inline const Point *point_at(const GArray *points, guint index) {
    return &g_array_index(points, Point, index);
}

/* Whether the point has a value that may be judged. */
bool point_is_ok(const Point *point);

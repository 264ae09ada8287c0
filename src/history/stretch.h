/* A stretch is the part of a series' history in which steps are sought: its points on one branch,
 * at one version of its benchmark. */
#pragma once

#include "history/series.h"
#include "stats/steps.h"

typedef struct {
    const Timeline *timeline;
    const Series *series;
    Sensitivity sensitivity;
    const double *shifts; /* of the machine at each commit, or NULL */
    guint branch;
    guint first_commit, last_commit; /* the indices at its two ends */
    bool is_latest; /* no other version follows, so its last point may be the start of a step */
} Stretch;

/* A step on the timeline. The positions in `step` are of no use outside its search. */
typedef struct {
    Step step;
    Evidence evidence;
    guint component;      /* of the fit, for EVIDENCE_PAIRED; otherwise 0 */
    bool is_unconfirmed;  /* only the latest point differs */
    guint commit_index;   /* the first commit at the new level */
    guint previous_index; /* the last commit at the old level */
    /* With about 80% confidence, the commit responsible is later than the commit at `likely_after`,
     * and no later than the one at `likely_by`. */
    guint likely_after, likely_by;
} FoundStep;

/* Returns a new array that borrows the stretch's points of one Evidence that have a value. */
GPtrArray *stretch_points(const Stretch *stretch, Evidence evidence);

/* Groups the change points of many series by the commit that is responsible for them, since one
 * commit often moves hundreds of series. The manual and the output call a group an "event". */
#pragma once

#include "history/change_points.h"
#include "history/timeline.h"

/* The change points at one commit. Regressions and improvements are grouped apart, and so are
 * unconfirmed change points and all others. */
typedef struct {
    GPtrArray *change_points; /* ChangePoint, at least one: by status, and then the largest first */
    guint commit_index;       /* the first commit at the new level */
    guint previous_index;     /* the last measured commit at the old level */
    guint branch;
    bool is_regression;
    StepStatus status; /* the most urgent that any of its change points has */
} ChangeGroup;

/* Lends the largest of the group's most urgent change points. */
static inline const ChangePoint *change_group_worst(const ChangeGroup *group) {
    return group->change_points->pdata[0];
}

/* Returns the ChangeGroups of an array of change points: regressions first, then by status, and
 * then the newest first. The outcome does not depend on the order of the array.
 *
 * It sorts the array, and the groups point into it. The array must not change while they exist. */
GPtrArray *change_groups_gather(GArray *change_points, const Timeline *timeline);

/* Returns the sentences that say what, other than the code, changed in the change point's context
 * between its two commits. Each comes once. The array borrows them from the timeline, and is
 * followed by NULL. */
GPtrArray *change_point_other_causes(const ChangePoint *change_point, const Timeline *timeline);

/* Returns the sentences of change_point_other_causes() for all change points of a group. */
GPtrArray *change_group_other_causes(const ChangeGroup *group, const Timeline *timeline);

/* Returns the commit responsible, as in "3f9c2ab", or the range that holds it, as in
 * "1d04e7c..3f9c2ab". The caller frees the text. */
char *change_group_range(const ChangeGroup *group, const Timeline *timeline);

/* Returns a line for each note that accepts change points of the group, such as "Accepted: the
 * price of exact rounding". If the note leaves some out, it says which benchmarks it is for. */
GStrv change_group_acceptances(const ChangeGroup *group);

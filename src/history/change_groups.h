/* Steps of many series at one commit, as one event. */
#pragma once

#include "history/change_points.h"

typedef struct {
    GPtrArray *change_points; /* ChangePoint: by fate, and in each the largest first */
    guint commit_index, previous_index, branch;
    bool is_regression;
    StepStatus status; /* that of its first shift */
} ChangeGroup;

static inline const ChangePoint *change_group_worst(const ChangeGroup *group) {
    return group->change_points->pdata[0];
}

/* ChangeGroup: regressions first, then by fate, and in each the newest first. They borrow the
 * shifts, which it reorders. */
GPtrArray *change_groups_gather(GArray *change_points);

/* Lends the sentences of what else changed between the shift's two commits, each once. */
GPtrArray *change_point_other_causes(const ChangePoint *change_point, const Timeline *timeline);

/* The same for all of an event's shifts. */
GPtrArray *change_group_other_causes(const ChangeGroup *group, const Timeline *timeline);

/* "3f9c2ab"; or "1d04e7c..3f9c2ab" where the cause may be any of several commits. */
char *change_group_range(const ChangeGroup *group, const Timeline *timeline);

/* As `regressions --format json` gives them. */
cJSON *change_groups_to_json(const GPtrArray *groups, const Timeline *timeline);

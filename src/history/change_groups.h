/* Steps of many series at one commit, as one event. */
#pragma once

#include "history/change_points.h"

typedef struct {
    GPtrArray *shifts; /* Shift: by fate, and in each the largest first */
    guint moment, previous, branch;
    bool is_regression;
    Fate fate; /* that of its first shift */
} Event;

static inline const Shift *event_worst(const Event *event) {
    return event->shifts->pdata[0];
}

/* Event: regressions first, then by fate, and in each the newest first. They borrow the shifts,
 * which it reorders. */
GPtrArray *events_gather(GArray *shifts);

/* Lends the sentences of what else changed between the shift's two commits, each once. */
GPtrArray *shift_changes(const Shift *shift, const Timeline *timeline);

/* The same for all of an event's shifts. */
GPtrArray *event_changes(const Event *event, const Timeline *timeline);

/* "3f9c2ab"; or "1d04e7c..3f9c2ab" where the cause may be any of several commits. */
char *event_range(const Event *event, const Timeline *timeline);

/* As `regressions --format json` gives them. */
cJSON *events_to_json(const GPtrArray *events, const Timeline *timeline);

/* The commits that a site plots, and their runs. Runs of dirty trees stand for no commit, and are
 * left out. */
#pragma once

#include "store/store.h"

typedef struct {
    GPtrArray *commits;  /* Commit, parents first */
    GPtrArray *runs;     /* for each commit, its Runs, oldest first and without results */
    GPtrArray *contexts; /* Context, borrowed from the runs, in display order */
} Timeline;

Timeline *timeline_load(Store *store, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* The position of a run's context among the timeline's. */
guint timeline_context(const Timeline *timeline, const Context *context);

/* `bstore regressions`: the steps of every series that a filter leaves. */
#pragma once

#include "compare/compare.h"
#include "history/change_groups.h"

typedef struct {
    Timeline *timeline;
    Dictionary *dictionary;
    ChangeDetector *detector;
    GArray *change_points; /* ChangePoint */
    GPtrArray *groups;     /* ChangeGroup */
    guint series_count;    /* that were searched */
} Regressions;

/* Loads all that a search needs, and leaves it without shifts. */
Regressions *regressions_new(Project *project, bool redact, GError **error);
void regressions_free(Regressions *regressions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regressions, regressions_free)

/* Whether a search takes the series when no option asks for more: one that may gate. */
bool regressions_watch(const Series *series);

/* Takes the shifts of one series. Threads may call it at once. */
void regressions_add(Regressions *regressions, GArray *change_points);

/* Fills in its shifts and events; `branch` may be NULL. Improvements come only with `all`. */
bool regressions_search(Regressions *regressions, const Store *store, const View *view,
                        const char *branch, bool all, GError **error);

/* A note that accepts the regressions found at a revision. */
Note *regressions_accept(const Regressions *regressions, Project *project, const char *revision,
                         const char *text, const Filter *filter, GError **error);

/* `bstore regressions`: searches a store's series for change points. */
#pragma once

#include "history/history.h"
#include "project/filter.h"
#include "project/project.h"

/* What to search for. */
typedef struct {
    const Filter *filter;
    /* Whether to search every series, and not only those that could fail a gate. A filter that
     * names metrics overrides it. */
    bool all_metrics;
    const char *branch;     /* report only what is in this branch's history; NULL for all */
    bool with_improvements; /* report changes for the better too */
    bool keeps_series;      /* keep the points of each series that is searched */
} RegressionQuery;

/* The whole history of one series, or as much of it as the query's branch has. */
typedef struct {
    Cell *cell;
    const Metric *metric;
    guint context;
    GArray *points;        /* Point, including those at which the cell has no value */
    GArray *change_points; /* ChangePoint */
} KeptSeries;

/* What a search found. */
typedef struct {
    History *history;
    GArray *change_points; /* ChangePoint */
    GPtrArray *groups;     /* ChangeGroup, the most urgent first */
    GPtrArray *
        series; /* KeptSeries in display order, if the query asks for them; it then has no groups */
    guint series_count; /* how many series were searched */
} Regressions;

/* Searches the project's store, which must be open. Finding no change point is a success. It fails
 * if the branch is unknown, or if the query selects no series of a store that has results. */
Regressions *regressions_find(Project *project, const RegressionQuery *query, GError **error);
void regressions_free(Regressions *regressions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regressions, regressions_free)

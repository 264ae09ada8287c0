/* Reads series: the results of one metric of one cell in one context, along a timeline.
 *
 * Series are read in batches of benchmarks, on all cores, and each batch is freed once it has been
 * used. Memory therefore stays small however large the store is. */
#pragma once

#include "history/points.h"
#include "history/timeline.h"
#include "model/benchmark.h"
#include "project/filter.h"
#include "store/scan.h"
#include "store/store.h"

typedef struct Series Series;
struct Series {
    const SeriesKey *key;
    guint context;
    GArray *points; /* Point: the best at each commit, in the order of the timeline and from all
                       branches */
    PointsByEvidence by_evidence;
    GArray *chains; /* for a companion: the reading of the chain loop at each point; else NULL */
    Cell *cell;     /* as the benchmark was declared at the last point */
    /* The series of the same cell and context that records its skips and failures, which may be
     * this one. It is NULL if the cell has no time; see series_key_holds_statuses(). */
    const Series *status_series;
};

/* These lend a point of a series, which has at least one. */
static inline const Point *series_point(const Series *series, guint index) {
    return &g_array_index(series->points, Point, index);
}

static inline const Point *series_last_point(const Series *series) {
    return series_point(series, series->points->len - 1);
}

/* Whether the series' cell was a smoke cell at its last point. */
bool series_is_smoke(const Series *series);

/* Whether a change in the series could fail a gate: it is a primary metric of a cell that is not a
 * smoke cell. Only such series are searched for change points, unless an option asks for more. */
bool series_is_gating(const Series *series);

/* Returns the branches that have a point of the series at one of their own commits, each once. */
GArray *series_branches(const Series *series, const Timeline *timeline);

/* The series of one benchmark. A benchmark with very many cells comes in several parts. */
typedef struct {
    guint number;          /* sorting by it puts benchmarks in the order of their names */
    const char *benchmark; /* its name, which is borrowed from the dictionary */
    GPtrArray *series;     /* Series, at least one, ordered by cell, metric and context */
} BenchmarkSeries;

/* Receives the series of one benchmark, which are freed after it returns. Several threads call it
 * at once. To end the scan, it sets `error` and returns false. */
typedef bool SeriesCallback(const BenchmarkSeries *benchmark_series, void *data, GError **error);

/* What series_for_each() is to read, and what to do with it. */
typedef struct {
    const Timeline *timeline;
    const Dictionary *dictionary;
    const Pairings *pairings;
    const Filter *filter; /* only its benchmarks and contexts are applied */
    SeriesCallback *callback;
    void *data; /* for the callback */
} SeriesScan;

/* Passes every series that the filter selects to the callback, in no particular order. It stops at
 * the first failure, whether of the store or of the callback. */
bool series_for_each(const Store *store, const SeriesScan *scan, GError **error);

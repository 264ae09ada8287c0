/* Histories along a timeline. They are read a band of benchmarks at a time, on all cores, so that
 * memory stays small however large the store is. */
#pragma once

#include "history/timeline.h"
#include "project/filter.h"
#include "store/scan.h"

typedef struct {
    double value; /* NaN where there is none */
    const ResultState *state;
    float low, high;
    guint commit_index;
} Point;

typedef struct Series Series;
struct Series {
    const SeriesKey *series_key;
    guint context;
    GArray *points; /* Point: the result that stands for each commit that has one */
    Cell *cell;     /* as its last point declares it */
    /* Of its cell and context, the one under which results without values are filed; or NULL. */
    const Series *status_series;
};

static inline const Point *series_point(const Series *series, guint position) {
    return &g_array_index(series->points, Point, position);
}

/* The series of one benchmark; or of some of its cells, where it has very many. */
typedef struct {
    guint number; /* sheets are numbered in the order of their benchmarks' names */
    const char *benchmark;
    GPtrArray *series; /* by cell, metric and context */
} BenchmarkSeries;

typedef struct {
    const Timeline *timeline;
    const Dictionary *dictionary;
    const Filter *filter; /* of benchmarks and contexts */
    bool (*visit)(const BenchmarkSeries *benchmark_series, void *data,
                  GError **error); /* on any thread */
    void *data;
} SeriesScan;

bool series_for_each(const Store *store, const SeriesScan *scan, GError **error);

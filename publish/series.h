/* Histories, read from the store one band of measures at a time, so that memory stays small. */
#pragma once

#include "publish/timeline.h"

typedef struct {
    guint commit; /* its position in the timeline */
    double value, low, high;
    /* The texts are interned, so equal ones are the same pointer. */
    const char *reason, *version;
    Status status;
    Qualification qualification;
} Point;

typedef struct {
    Result *newest;
    GArray *points; /* Point, one for each commit that has a result */
} Series;

/* The series of the measures `first` to `last`, by benchmark, metric, unit, context and cell. */
GPtrArray *series_load_band(Store *store, const Timeline *timeline, gint64 first, gint64 last,
                            GError **error);

/* Whether two series belong in one chart: they differ in their parameters alone. */
bool series_share_chart(const Series *a, const Series *b);

/* Its whole history. */
cJSON *series_to_json(const Series *series);

/* Its latest point and a short trend. */
cJSON *series_to_digest(const Series *series);

/* The steps of a series, and what has become of each. */
#pragma once

#include "history/series.h"
#include "stats/steps.h"

typedef enum {
    /* From the most to the least in need of attention. */
    FATE_STANDING,
    FATE_UNCONFIRMED, /* the latest result alone is off */
    FATE_ACCEPTED,
    FATE_FIXED,    /* the series has come back to its earlier level */
    FATE_OUTDATED, /* the benchmark's version has changed since */
} Fate;
extern const char *const FATE_NAMES[];

typedef struct {
    Cell *cell;
    const Metric *metric;
    guint context, branch;
    /* Moments: the first at the new level, and the last at the old. */
    guint moment, previous;
    guint earliest, latest; /* it most likely came after the first of these, and by the second */
    guint fixed;            /* where it came back */
    Step step;
    bool is_regression;
    Fate fate;
    const Note *acceptance;
} Shift;

GArray *shift_array_new(void);

/* What the search of any series needs. */
typedef struct {
    const Timeline *timeline;
    const Config *config;
    GPtrArray *notes;
    GArray *acceptances; /* private */
} Detective;

/* The project's store is open. */
Detective *detective_new(Project *project, const Timeline *timeline, GError **error);
void detective_free(Detective *detective);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Detective, detective_free)

/* Appends those of the main branch, and those that other branches have of their own. Threads may
 * call it at once. */
void detective_search(const Detective *detective, const Series *series, GArray *shifts);

/* The logarithm of its ratio, without a sign; infinite for a change from or through zero. */
double shift_size(const Shift *shift);

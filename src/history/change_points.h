/* The steps of a series, and what has become of each. */
#pragma once

#include "history/series.h"
#include "stats/steps.h"

typedef enum {
    /* From the most to the least in need of attention. */
    STEP_STANDING,
    STEP_UNCONFIRMED, /* the latest result alone is off */
    STEP_ACCEPTED,
    STEP_FIXED,    /* the series has come back to its earlier level */
    STEP_OUTDATED, /* the benchmark's version has changed since */
} StepStatus;
extern const char *const STEP_STATUS_NAMES[];

typedef struct {
    Cell *cell;
    const Metric *metric;
    guint context, branch;
    /* Moments: the first at the new level, and the last at the old. */
    guint commit_index, previous_index;
    guint likely_after,
        likely_by;     /* it most likely came after the first of these, and by the second */
    guint fixed_index; /* where it came back */
    Step step;
    bool is_regression;
    StepStatus status;
    const Note *acceptance;
} ChangePoint;

GArray *change_point_array_new(void);

/* What the search of any series needs. */
typedef struct {
    const Timeline *timeline;
    const Config *config;
    GPtrArray *notes;
    GArray *acceptances; /* private */
} ChangeDetector;

/* The project's store is open. */
ChangeDetector *change_detector_new(Project *project, const Timeline *timeline, GError **error);
void change_detector_free(ChangeDetector *detector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeDetector, change_detector_free)

/* Appends those of the main branch, and those that other branches have of their own. Threads may
 * call it at once. */
void change_detector_search(const ChangeDetector *detector, const Series *series,
                            GArray *change_points);

/* The logarithm of its ratio, without a sign; infinite for a change from or through zero. */
double change_point_size(const ChangePoint *change_point);

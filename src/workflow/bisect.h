/* Bisects a line of commits for the one at which a cell got worse.
 *
 * It compares the two ends, and from then on tracks the metric that regressed most. Each commit
 * tried is compared with the start of the line, and is bad if it has at least half of the whole
 * change. The commit that is found is then confirmed against the good one before it. */
#pragma once

#include "compare/compare.h"
#include "project/observer.h"

/* Two commits to be compared. */
typedef struct {
    const char *old, *new; /* hashes */
    const Result *tracked; /* only its cell and context matter; NULL while the ends are compared */
} BisectQuery;

/* Where comparisons come from. workflow/find.c has the one that builds and measures. */
typedef struct {
    /* Returns the comparison of results that are stored already, or NULL when there is none. */
    Comparison *(*compare_stored)(const BisectQuery *query, void *data);

    /* Measures the two in pairs: at most `max_pairs`, or with 0 as many as by default. */
    Comparison *(*measure)(const BisectQuery *query, guint max_pairs, void *data, GError **error);

    /* Whether the new commit is known not to build in the tracked context. */
    bool (*failed_to_build)(const BisectQuery *query, void *data);

    void *data;
} BisectSource;

typedef struct {
    const char *range;        /* as it was typed, for messages */
    const GPtrArray *commits; /* hashes along first parents, from the good one before the range */
    GStrv metrics;            /* that may be tracked; NULL for all that gate */
    guint max_pairs;          /* of each comparison; 0 for the default */
    BisectSource source;
    const Observer *observer;
} BisectRequest;

typedef struct {
    Comparison *confirmation; /* of the last good commit and the first bad one, paired */
    const Row *row;           /* the tracked metric's row in that comparison */
    GStrv untested;           /* the commits between those two, which could not be measured */
    guint commits;            /* how many the range has */
    guint measured, reused;   /* how many comparisons were new, and how many came from the store */
} BisectResult;

/* It is an error when no metric regressed between the ends, or when the step that is found is no
 * clear regression by itself. */
BisectResult *bisect(const BisectRequest *request, GError **error);
void bisect_result_free(BisectResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BisectResult, bisect_result_free)

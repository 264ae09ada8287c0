/* Baselines: one revision's results in a file, for a gate that has no store of earlier runs. */
#pragma once

#include "project/filter.h"
#include "project/revision_results.h"

typedef struct {
    guint entries, results;
    guint without_variance; /* of those results, the ones that a single run gave */
    guint kept_entries;     /* that the file had for other devices and environments */
} BaselineCounts;

/* Writes the results that pass the filter. What the file has of other devices and environments
 * stays, and so do the results that the filter leaves out. */
bool baseline_write(Store *store, const RevisionResults *revision, const Filter *filter,
                    const char *path, BaselineCounts *counts, GError **error);

typedef enum {
    MISMATCH_REFUSE,
    MISMATCH_SKIP,
    MISMATCH_ALLOW /* the nearest entry serves */
} MismatchPolicy;

/* The file's entries as a revision that was measured in the contexts of `new` that pass the filter.
 * Each context without a matching entry adds a text to `warnings`. */
RevisionResults *baseline_load(const char *path, const RevisionResults *new, const Filter *filter,
                               MismatchPolicy mismatch, GPtrArray *warnings, GError **error);

/* Writes baselines, and matches their entries to new results.
 *
 * A baseline is one revision's results in a file, for a gate that has no store of earlier runs. It
 * has an entry for each device model and environment. baseline_file.h deals with the format. */
#pragma once

#include "project/filter.h"
#include "project/revision_results.h"
#include "store/store.h"

/* What baseline_write() did, for the command to report. */
typedef struct {
    guint entries, results; /* how many were written from the revision */
    guint without_variance; /* results for which the store has too few runs to estimate the noise */
    guint kept_entries;     /* entries for other devices and environments that the file had */
} BaselineCounts;

/* Creates or updates the baseline at `path` with the revision's primary results that pass the
 * filter. Each gets its variance between runs, estimated from all the runs in the store.
 *
 * Entries for other devices and environments stay in the file. So do the cells that the filter
 * leaves out, unless the build has changed. Appends a new text to `warnings` for each entry that
 * loses cells. The caller sets `*counts` to zero. Fails, and writes nothing, when no result passes
 * the filter or the file holds something other than a baseline. */
bool baseline_write(Store *store, const RevisionResults *revision, const Filter *filter,
                    const char *path, BaselineCounts *counts, GPtrArray *warnings, GError **error);

/* What to do with a measured context when no entry has its device model and build. */
typedef enum {
    MISMATCH_REFUSE, /* fail */
    MISMATCH_SKIP,   /* leave the context without an old side */
    MISMATCH_ALLOW   /* compare it with the most similar entry */
} MismatchPolicy;

/* Loads the file at `path`, a baseline or any file that `import` reads, as the old side of a
 * comparison with `new`. Each context of `new` that passes the filter gets a copy of its entry, as
 * if that had been measured there. The caller frees the result.
 *
 * Appends a new text to `warnings` for each context without a matching entry, and for each entry
 * whose back end was not measured.
 *
 * Fails with ERROR_NO_BASELINE_ENTRY when the file is missing or has no entries, or when
 * MISMATCH_SKIP skips every context. A mismatch that is refused, a malformed file, and a filter
 * that no result of `new` passes are all ERROR_FAILED. */
RevisionResults *baseline_load(const char *path, const RevisionResults *new, const Filter *filter,
                               MismatchPolicy mismatch, GPtrArray *warnings, GError **error);

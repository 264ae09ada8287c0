/* The work of `bstore run --paired`: it measures each commit side by side with earlier ones, so
 * that a history can be made of their ratios. */
#pragma once

#include "workflow/run.h"

typedef struct {
    char *const *hashes;     /* with parents first; NULL for the working tree */
    char *const *references; /* the revisions of --reference, or NULL */
    bool skip_existing;
} PairedRunRequest;

/* Pairs each commit with its references (measure/references.h). A commit that has none which builds
 * gets an ordinary run. Failures are treated as by measure_commits(). */
bool measure_paired(Invocation *invocation, const PairedRunRequest *request,
                    SkipCounts *skip_counts, GError **error);

/* Decides what of a commit still needs measuring, for --skip-existing and for Slurm's tasks.
 *
 * Only a build can list a commit's cells. So a commit is left out unbuilt only if it has runs of
 * the same suite that cover what is asked. Otherwise it is built, and its plan loses the cells that
 * have results. */
#pragma once

#include "suite/run_spec.h"

/* What a command asks of one commit. It borrows all its members. */
typedef struct {
    Project *project; /* a store that is not open, or cannot be read, has no runs */
    const char *hash;
    const Context *context; /* its device is not used */
    const Filter *filter;
    SuiteDefinition definition;
    bool needs_pairing; /* for --paired, which an ordinary run is no substitute for */
    RunExtras extras;
} CommitRequest;

/* The runs that a store had for such a request when this was loaded. It borrows the request. */
typedef struct RecordedCommit RecordedCommit;

RecordedCommit *recorded_commit_load(const CommitRequest *request);
void recorded_commit_free(RecordedCommit *recorded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecordedCommit, recorded_commit_free)

/* Whether it is known without a build that the store has all that is asked, or that the commit does
 * not build with this suite. */
bool recorded_commit_is_complete(const RecordedCommit *recorded);

/* Takes the cells that have results out of the plan of a spec, and out of its old side's. A failed
 * cell stays in if the suite has changed since. Returns whether anything is left to measure. */
bool recorded_commit_narrow(const RecordedCommit *recorded, const RunSpec *spec);

/* Notes in the project's .bstore folder that a build has left nothing to measure for the request,
 * with the runs that the store has now. That spares the next command the build. */
void commit_request_mark_complete(const CommitRequest *request);

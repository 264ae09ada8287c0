/* The work of `bstore exec` and `bstore build`, for those who look into a revision with tools of
 * their own. `revision` is NULL for the checkout. Nothing is recorded. */
#pragma once

#include "measure/invocation.h"

typedef struct {
    const char *revision;
    char *const
        *tool; /* its name and arguments, which go before the cell's command; may be empty */
    Repetition repetition;
} ExecRequest;

/* Builds the revision, and runs the one cell that the request selects, on the first device and in
 * the first environment that have it. Sets `*status` to the exit status of the tool, or to
 * EXIT_BROKEN if that is 0 although the benchmark failed. */
bool exec_cell(Project *project, const MeasureRequest *request, const ExecRequest *exec,
               int *status, GError **error);

/* Builds the revision in each environment that the request selects, and returns the folder that
 * corresponds to the config's in each of those trees. */
GStrv build_revision(Project *project, const MeasureRequest *request, const char *revision,
                     GError **error);

/* `bstore run`: measures the checkout in each context, and records a run for each. */
#pragma once

#include "work/runner.h"
#include "work/survey.h"

typedef struct {
    const Scope *scope;
    const Protocol *protocol;
    const char *commit; /* to file the results under, in place of the checkout's */
    const char *command_line;
} Request;

/* Appends each run to `runs` as it ends, so that an error or interrupt leaves the earlier ones.
 * Quick runs have no commit, and are not stored. */
bool measure_checkout(Project *project, const Request *request, const Observer *observer,
                      GPtrArray *runs, GError **error);

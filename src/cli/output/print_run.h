/* What `run` ends with: the results, a summary, and the exit status. */
#pragma once

#include "cli/options/options.h"
#include "workflow/run.h"

/* `error` may hold the reason why the invocation ended early. */
int print_run(const Invocation *invocation, const Options *options, const SkipCounts *skip_counts,
              GError **error);

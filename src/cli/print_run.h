/* What `run` ends with: the results, a summary, and the exit status. */
#pragma once

#include "cli/options.h"
#include "work/measure.h"

/* `error` may hold the reason why the invocation ended early. */
int print_run(const Invocation *invocation, const Options *options, const Omissions *omissions,
              GError **error);

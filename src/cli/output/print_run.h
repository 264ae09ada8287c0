/* The report and the exit status of `bstore run`. */
#pragma once

#include "cli/options/options.h"
#include "workflow/run.h"

/* Prints the results of the invocation's runs, and says where they were recorded and what was left
 * out. `is_whole` is false when an error or an interrupt ended the command early. */
void print_run(const Invocation *invocation, const SkipCounts *skip_counts, bool is_whole,
               const Options *options);

/* Returns the exit status of a command that ran to its end. It is an error if it measured nothing,
 * unless it was one shard or task among many. */
int run_exit_status(const Invocation *invocation, const SkipCounts *skip_counts,
                    const Options *options, GError **error);

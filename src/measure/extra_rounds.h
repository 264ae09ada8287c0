/* Schedules the extra rounds of undisturbed sampling, for the cells whose ordinary rounds found the
 * machine busy or disagree with each other.
 *
 * Spells of calm may be rare, so they are used as they come, between the ordinary rounds. Whatever
 * time is left after those is spent on waiting for more. By default all this may make a run nearly
 * twice as long. The functions that take a GError fail only when the user has interrupted the run.
 */
#pragma once

#include "measure/cell_run.h"

typedef struct ExtraRounds ExtraRounds;

/* Turns undisturbed sampling on for a suite's run. The arguments must outlive the result. */
ExtraRounds *extra_rounds_new(const Invocation *invocation, const Context *context,
                              SuiteRun *suite_run);
void extra_rounds_free(ExtraRounds *extra);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExtraRounds, extra_rounds_free)

/* Is called after each ordinary round. While the machine is calm, it gives rounds to the cells that
 * have fewer undisturbed ones than ordinary ones. */
bool extra_rounds_catch_up(ExtraRounds *extra, GError **error);

/* Is called after the last ordinary round. It gives rounds to the cells that need them, calm or
 * not, until none does or the time is up. `title` is for the display of progress. */
bool extra_rounds_complete(ExtraRounds *extra, const char *title, GError **error);

/* Adds the undisturbed results, and the readings of the controls, to the writer's run. */
void extra_rounds_record(const ExtraRounds *extra, RunWriter *writer);

/* Finds how to build again the code that a recorded run measured. */
#pragma once

#include "project/target.h"

/* It is an error if git lacks the run's commit, or if the run was of uncommitted changes that the
 * working tree no longer has. */
bool target_of_run(Project *project, const Run *run, Target *target, GError **error);

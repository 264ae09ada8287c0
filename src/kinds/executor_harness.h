/* Takes rounds from the program of another harness. */
#pragma once

#include "kinds/executor.h"

/* A round is one execution of the program, for one cell alone. The harness does its own warm-up and
 * sampling, and writes a result file, which the importer for its format reads. */
extern const Executor HARNESS_EXECUTOR;

/* Starts the worker of a round. */
#pragma once

#include "kinds/executor.h"
#include "worker/client.h"

/* A sample has at most so many iterations. */
#define MAX_ITERATIONS 1e9

/* Starts the worker, and has it set its cell up. The round says whether that went well. */
Worker *worker_start_for(const RoundContext *context, bool check, Round *round);

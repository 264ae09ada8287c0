/* The parts of the executor for workers that call a benchmark a set number of times, for a profiler
 * or for `bstore exec`. Each has the contract of the Executor's member of its name. */
#pragma once

#include "kinds/executor.h"

void worker_repeat(const RoundContext *context, Repetition *repetition, Round *round);
GStrv worker_by_hand(RoundContext *context, const Repetition *repetition, Round *round);
void worker_finish_by_hand(const RoundContext *context, Round *round);

/* What the kinds that speak the worker protocol share. */
#pragma once

#include "kinds/executor.h"

/* A round is one fresh worker: set-up, a first call, warm-ups, and then the samples. */
extern const Executor WORKER_EXECUTOR;

/* Starts a worker and asks it for its benchmarks. This is a BenchmarkKind's `list`. */
bool list_worker_benchmarks(const ListRequest *request, BenchmarkList *list, GError **error);

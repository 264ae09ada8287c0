/* The runner's side of docs/formats.md. A function that fails says why in the worker's round. */
#pragma once

#include "worker/round.h"

typedef struct Worker Worker;

/* `timeout` bounds each step. */
Worker *worker_start(const char *const *argv, const ExecEnv *env, double timeout, Round *round);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* The "suite" message. The worker is of no further use. */
cJSON *worker_list(Worker *worker);

/* Sets up the round's cell, and adds the metric "setup". It may take `timeout`, where that is more.
 */
bool worker_set_up(Worker *worker, bool check, const char *stages, double timeout);

/* Gives the seconds that all the iterations took. */
bool worker_sample(Worker *worker, guint64 iterations, double *seconds);

/* The iterations that the benchmark wants in each sample, or 0 for any. */
guint64 worker_fixed_iterations(const Worker *worker);

/* The seconds that the latest sample spent once, before its iterations. */
double worker_sample_setup(const Worker *worker);

/* Adds the latest sample to the round: time, device time and stages, each for one iteration. */
void worker_keep_sample(Worker *worker);

/* See process_hold(). */
void worker_hold(Worker *worker, bool held);

/* Lets the worker clean up, and adds its check, its metrics and its peak memory. */
bool worker_finish(Worker *worker);

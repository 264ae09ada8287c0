/* The runner's side of the worker protocol, which docs/formats.md defines. A worker is a benchmark
 * program that bstore starts and then asks for one sample after another.
 *
 * Each worker serves one round. A function that returns a Status returns that of the round: if it
 * is not STATUS_OK, the round says why, and the worker can only be freed. */
#pragma once

#include "worker/round.h"

typedef struct Worker Worker;

/* The variable that makes a program a worker, and those that name files in place of its
 * descriptors. */
#define WORKER_VARIABLE "BSTORE_WORKER"
#define REQUESTS_VARIABLE "BSTORE_REQUESTS"
#define REPLIES_VARIABLE "BSTORE_REPLIES"

/* Starts the program. Each later step may take `timeout` seconds. `round` must outlive the worker.
 * If the program cannot be started, the first step fails. */
Worker *worker_start(const char *const *argv, const ExecEnv *env, double timeout, Round *round);

/* Kills the program if it still runs. */
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

/* Asks for the program's benchmarks, in place of all the steps below. Returns its "suite" message,
 * or NULL after failing the round. */
cJSON *worker_list(Worker *worker);

/* Asks the worker to become a fork server, in place of those steps too. It does not wait, so that
 * several servers can load their suites at once. */
void worker_ask_to_serve_forks(Worker *worker);

/* Waits until it serves, and gives the memory that it holds. */
Status worker_await_serving(Worker *worker, double *bytes);

/* Returns a worker that is a fork of the server, or NULL if the server does not answer. It gets the
 * object `variables` on top of the server's. The other arguments are as for worker_start(). */
Worker *worker_fork(const Worker *server, const cJSON *variables, double timeout, Round *round);

/* Lets a server clean up and exit. */
void worker_stop_serving(Worker *server);

typedef struct {
    bool check;             /* check the output after the last sample */
    const char *stage_mode; /* "off", "aggregate" or "exact" */
    double timeout;         /* for the set-up alone, where that is longer than the worker's */
} WorkerSetup;

/* Has the worker set up the round's cell, and adds the metric "setup" to the round. */
Status worker_set_up(Worker *worker, const WorkerSetup *setup);

/* Returns the iterations that the benchmark insists on for each sample, or 0 when any will do. */
guint64 worker_fixed_iterations(const Worker *worker);

/* Returns how many samples at most a benchmark wants in its round, if it also wants no call but
 * those: no first call, and no warm-up. Returns 0 for any other. */
guint worker_cold_samples(const Worker *worker);

/* Takes one sample, and sets `*seconds` to the timed part of all its iterations. The sample joins
 * the round only if worker_keep_sample() follows. */
Status worker_sample(Worker *worker, guint64 iterations, double *seconds);

/* Takes a sample in that way, and asks the worker to mark its timed regions for a profiler. A
 * worker that does not do so fails the round. */
Status worker_profiled_sample(Worker *worker, guint64 iterations, double *seconds);

/* What a worker's thread did during a sample. */
typedef struct {
    double waits;         /* how often it gave up the processor */
    double other_threads; /* the CPU time of the process's other threads, over its own */
} WorkerUsage;

/* Has the worker report its usage with each sample from now on, or no longer. */
void worker_ask_for_usage(Worker *worker, bool is_wanted);

/* Gives the usage of the latest sample. Returns false if the worker reported none, which is how it
 * says that it cannot take short samples. */
bool worker_sample_usage(const Worker *worker, WorkerUsage *usage);

/* Takes `count` short samples between control loops, and appends them to the round's. */
Status worker_take_short_samples(Worker *worker, guint64 iterations, guint count);

/* Returns the seconds that the latest sample spent once, before its iterations. */
double worker_sample_setup(const Worker *worker);

/* Returns the real time of all its iterations, or NaN if the worker has not said. */
double worker_sample_loop(const Worker *worker);

/* Adds the latest sample to the round: its time, device time and stages, each for one iteration. */
void worker_keep_sample(Worker *worker);

/* Adds only the latest sample's time to the round, as METRIC_PLAIN_TIME. */
void worker_keep_as_plain_time(Worker *worker);

/* Stops all of the worker's threads, or lets them go on, as process_set_suspended() does. */
void worker_set_suspended(Worker *worker, bool suspended);

/* Lets the worker clean up and exit. Adds its check, its own metrics and its peak memory to the
 * round. */
Status worker_finish(Worker *worker);

/* Returns the requests of a whole round with one profiled sample, a line each, for a worker that is
 * to read them from a file. */
char *worker_script(const Cell *cell, guint64 iterations);

/* Fails the round unless these replies to such a script say that it went well. */
void worker_read_replies(const char *replies, Round *round);

#include "kinds/worker_repetition.h"

#include "base/clock.h"
#include "host/files.h"
#include "kinds/worker_start.h"

#include <math.h>

/* A profiled warm-up fills Callgrind's simulated caches. It has at most so many calls, and is left
 * out where the first call took over so many seconds. */
enum { MAX_WARM_UP_CALLS = 100 };
static const double MAX_WARM_UP_SECONDS = 0.2;

/* The cost of a call is taken from a sample that is at least this long. */
static const double CALIBRATION_SECONDS = 0.02;

typedef Status TakeSample(Worker *worker, guint64 iterations, double *seconds);

/* A benchmark that fixes its iterations may not bear more. Untimed parts count, so that they cannot
 * make the sample endless. Returns 0 if the round has failed. */
static guint64 count_calls(Worker *worker, TakeSample *take, double wanted_seconds) {
    if (worker_fixed_iterations(worker) > 0)
        return worker_fixed_iterations(worker);
    double last_cost = 0;
    for (double calls = 1;; calls *= 10) {
        double started = clock_seconds(), timed = 0;
        if (take(worker, (guint64)calls, &timed) != STATUS_OK)
            return 0;
        double elapsed = clock_seconds() - started;
        /* What the sample before took bounds what a sample costs apart from its calls. */
        double cost = calls > 1 ? fmax(timed, elapsed - last_cost) : timed;
        if (cost >= CALIBRATION_SECONDS || calls >= MAX_ITERATIONS)
            return (guint64)CLAMP(rint(calls * wanted_seconds / cost), 1, MAX_ITERATIONS * 100);
        last_cost = elapsed;
    }
}

static Status make_first_call(Worker *worker, double *seconds) {
    return worker_cold_samples(worker) > 0 ? STATUS_OK : worker_sample(worker, 1, seconds);
}

void worker_repeat(const RoundContext *context, Repetition *repetition, Round *round) {
    g_autoptr(Worker) worker = worker_start_for(context, false, round);
    double first_call = 0;
    if (round->status != STATUS_OK || make_first_call(worker, &first_call) != STATUS_OK)
        return;
    bool is_fixed = worker_fixed_iterations(worker) > 0;
    if (repetition->calls == 0 || is_fixed)
        repetition->calls = count_calls(worker, worker_profiled_sample, repetition->seconds);
    else if (first_call < MAX_WARM_UP_SECONDS)
        worker_profiled_sample(worker, MIN(repetition->calls, MAX_WARM_UP_CALLS), &first_call);
    if (round->status == STATUS_OK &&
        worker_profiled_sample(worker, repetition->calls, &repetition->seconds) == STATUS_OK)
        worker_finish(worker);
}

static guint64 count_calls_apart(const RoundContext *context, double seconds, Round *round) {
    g_autoptr(Worker) worker = worker_start_for(context, false, round);
    double first_call = 0;
    if (round->status != STATUS_OK || make_first_call(worker, &first_call) != STATUS_OK)
        return 0;
    return count_calls(worker, worker_sample, seconds);
}

GStrv worker_by_hand(RoundContext *context, const Repetition *repetition, Round *round) {
    guint64 calls = repetition->calls ? repetition->calls
                                      : count_calls_apart(context, repetition->seconds, round);
    g_autofree char *requests = g_build_filename(context->scratch, "requests", NULL);
    g_autofree char *replies = g_build_filename(context->scratch, "replies", NULL);
    g_autofree char *script = worker_script(round->cell, calls);
    g_autoptr(GError) cause = NULL;
    if (!files_write(requests, script, &cause))
        round_fail(round, STATUS_FAILED, NULL, "%s", cause->message);
    exec_env_set(&context->setup.env, WORKER_VARIABLE, "1");
    exec_env_set(&context->setup.env, REQUESTS_VARIABLE, requests);
    exec_env_set(&context->setup.env, REPLIES_VARIABLE, replies);
    /* For a worker that knows only the descriptors. */
    context->setup.wrapper = g_strdupv((char *[]){
        "sh", "-c", "exec \"$@\" 3<\"$" REQUESTS_VARIABLE "\" 4>\"$" REPLIES_VARIABLE "\"", "sh",
        NULL});
    return g_strdupv(context->argv);
}

void worker_finish_by_hand(const RoundContext *context, Round *round) {
    g_autofree char *replies =
        files_read_trimmed(g_environ_getenv(context->setup.env.variables, REPLIES_VARIABLE));
    worker_read_replies(replies ? replies : "", round);
}

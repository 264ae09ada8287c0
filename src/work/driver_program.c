/* A round of a program's benchmark is one fresh worker: first call, warm-ups, samples. */
#include "base/units.h"
#include "work/driver.h"
#include "work/placeholders.h"
#include "work/worker.h"

#include <math.h>

enum { WARM_UPS = 3 };
static const double SAMPLE_SECONDS = 0.01;
static const double MOST_ITERATIONS = 1e9;

static const Metric FIRST_CALL = {"first_call", UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};

const char *const STAGES_NAMES[] = {"off", "aggregate", "exact", NULL};

static Worker *start(const Turn *turn, Round *round) {
    g_auto(GStrv) argv =
        placeholders_fill(turn->task->member->entry->program, NULL, turn->station->environment);
    return worker_start((const char *const *)argv, &turn->place, turn->task->member->timeout,
                        round);
}

/* A device's first call may compile its kernels, so there it is no sample, even for --quick. */
static void call_once(const Turn *turn, bool check, Round *round) {
    g_autoptr(Worker) worker = start(turn, round);
    bool first_counts = g_str_equal(turn->station->device->backend, BACKEND_CPU);
    double seconds = 0;
    if (!worker_set_up(worker, check, STAGES_NAMES[turn->stages]) ||
        !worker_sample(worker, 1, &seconds))
        return;
    if (first_counts || (!check && worker_sample(worker, 1, &seconds)))
        worker_keep_sample(worker);
    if (round->status == STATUS_OK)
        worker_finish(worker);
}

typedef struct {
    double timed;
    double cost; /* with the parts that the benchmark leaves untimed */
} Sample;

static bool take_sample(Worker *worker, guint64 iterations, Sample *sample) {
    double started = clock_seconds();
    bool is_taken = worker_sample(worker, iterations, &sample->timed);
    sample->cost = fmax(clock_seconds() - started, sample->timed);
    return is_taken;
}

static bool has_time(double deadline, guint samples, const Sample *last) {
    return clock_seconds() + samples * last->cost <= deadline;
}

/* In the first round the warm-ups also settle the iterations. All three must be long enough, so
 * that one stall of the machine cannot leave a quick body timed call by call. */
static bool warm_up(Worker *worker, Pace *pace, double deadline, Sample *last) {
    bool calibrates = pace->iterations == 0;
    if (calibrates)
        pace->iterations = 1;
    for (guint warm = 0; warm < WARM_UPS;) {
        if (!(calibrates && warm == 0) && !has_time(deadline, pace->samples + 1, last)) {
            pace->was_cut = true;
            break;
        }
        if (!take_sample(worker, pace->iterations, last))
            return false;
        warm++;
        double iterations = (double)pace->iterations;
        if (calibrates && last->cost < SAMPLE_SECONDS / 2 && iterations < MOST_ITERATIONS) {
            iterations *= fmin(100, SAMPLE_SECONDS / last->cost);
            pace->iterations = (guint64)fmin(ceil(iterations), MOST_ITERATIONS);
            warm = 0;
        }
    }
    return true;
}

static void measure(const Turn *turn, Pace *pace, Round *round) {
    g_autoptr(Worker) worker = start(turn, round);
    Sample last;
    if (!worker_set_up(worker, false, STAGES_NAMES[turn->stages]) || !take_sample(worker, 1, &last))
        return;
    round_add(round, &FIRST_CALL, last.timed);

    /* A first call may compile or fault pages in, so it says little of the next. */
    last.cost = pace->sample_cost;
    double deadline = clock_seconds() + pace->seconds;
    if (!warm_up(worker, pace, deadline, &last))
        return;
    for (guint taken = 0; taken < pace->samples; taken++) {
        if (taken > 0 && !has_time(deadline, 1, &last)) {
            pace->was_cut = true;
            break;
        }
        if (!take_sample(worker, pace->iterations, &last))
            return;
        worker_keep_sample(worker);
    }
    pace->sample_cost = last.cost;
    json_put_number(round_find(round, METRIC_TIME)->details, "iterations",
                    (double)pace->iterations);
    worker_finish(worker);
}

/* Only running it tells whether a benchmark's function has a check. */
static bool may_check(G_GNUC_UNUSED const Task *task) {
    return true;
}

const Driver PROGRAM_DRIVER = {
    .rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .may_check = may_check,
};

/* A round of a program's benchmark is one fresh worker: first call, warm-ups, samples. */
#include "base/clock.h"
#include "base/units.h"
#include "config/placeholders.h"
#include "kinds/executor.h"
#include "worker/client.h"

#include <math.h>

enum { WARM_UPS = 3 };
static const double MOST_ITERATIONS = 1e9, LONGEST_LEAD_IN = 0.005;

static const Metric FIRST_CALL = {
    .name = "first_call", .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};

const char *const STAGES_NAMES[] = {"off", "aggregate", "exact", NULL};

static Worker *start(const RoundContext *context, Round *round) {
    g_auto(GStrv) argv = placeholders_fill(context->planned->declared->entry->program, NULL,
                                           context->device_env->environment);
    return worker_start((const char *const *)argv, &context->env,
                        context->planned->declared->timeout, round);
}

static bool set_up(Worker *worker, const RoundContext *context, bool check) {
    return worker_set_up(worker, check, STAGES_NAMES[context->stages],
                         context->planned->declared->declaration->setup_timeout);
}

/* A device's first call may compile its kernels, so there it is no sample, even for --quick. */
static void call_once(const RoundContext *context, bool check, Round *round) {
    g_autoptr(Worker) worker = start(context, round);
    bool first_counts = g_str_equal(context->device_env->device->backend, BACKEND_CPU);
    double seconds = 0;
    if (!set_up(worker, context, check) || !worker_sample(worker, 1, &seconds))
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
static bool warm_up(Worker *worker, SamplingPlan *sampling, double deadline, Sample *last) {
    bool is_first = sampling->iterations == 0,
         calibrates = is_first && !worker_fixed_iterations(worker);
    if (is_first)
        sampling->iterations = MAX(worker_fixed_iterations(worker), 1);
    for (guint warm = 0; warm < WARM_UPS;) {
        if (!(is_first && warm == 0) && !has_time(deadline, sampling->samples + 1, last)) {
            sampling->was_cut = true;
            break;
        }
        if (!take_sample(worker, sampling->iterations, last))
            return false;
        warm++;
        double iterations = (double)sampling->iterations,
               cost = fmax(last->cost - worker_sample_setup(worker), last->timed);
        if (calibrates && cost < sampling->sample_seconds / 2 && iterations < MOST_ITERATIONS) {
            iterations *= fmin(100, sampling->sample_seconds / cost);
            sampling->iterations = (guint64)fmin(ceil(iterations), MOST_ITERATIONS);
            warm = 0;
        }
    }
    return true;
}

/* A worker that is giving a round. */
typedef struct {
    PairSide pair_side;
    Worker *worker;
    Sample last;
    double deadline;
} ActiveWorker;

static void active_worker_clear(ActiveWorker *active) {
    g_clear_pointer(&active->worker, worker_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ActiveWorker, active_worker_clear)

static bool prepare(ActiveWorker *active) {
    const PairSide *pair_side = &active->pair_side;
    active->worker = start(pair_side->context, pair_side->round);
    if (!set_up(active->worker, pair_side->context, false) ||
        !take_sample(active->worker, 1, &active->last))
        return false;
    round_add(pair_side->round, &FIRST_CALL, active->last.timed);

    /* A first call may compile or fault pages in, so it says little of the next. */
    active->last.cost = pair_side->sampling->sample_cost;
    active->deadline = clock_seconds() + pair_side->sampling->seconds;
    return warm_up(active->worker, pair_side->sampling, active->deadline, &active->last);
}

static bool keep_sample(ActiveWorker *active) {
    if (!take_sample(active->worker, active->pair_side.sampling->iterations, &active->last))
        return false;
    worker_keep_sample(active->worker);
    return true;
}

static bool finish(ActiveWorker *active) {
    SamplingPlan *sampling = active->pair_side.sampling;
    sampling->sample_cost = active->last.cost;
    json_put_number(round_find(active->pair_side.round, METRIC_TIME)->details, "iterations",
                    (double)sampling->iterations);
    return worker_finish(active->worker);
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    g_auto(ActiveWorker) active = {
        .pair_side = {.context = context, .sampling = sampling, .round = round}};
    if (!prepare(&active))
        return;
    for (guint taken = 0; taken < sampling->samples; taken++) {
        if (taken > 0 && !has_time(active.deadline, 1, &active.last)) {
            sampling->was_cut = true;
            break;
        }
        if (!keep_sample(&active))
            return;
    }
    finish(&active);
}

/* The other side has just had the caches, and this side's threads have slept. One untimed call
 * mends both, where that is cheap enough for them to matter. */
static bool keep_warm_sample(ActiveWorker *active) {
    bool is_warm =
        active->last.cost > LONGEST_LEAD_IN || worker_sample(active->worker, 1, &(double){0});
    return is_warm && keep_sample(active);
}

/* The worker runs for this step alone. */
static bool in_turn(ActiveWorker *active, bool (*step)(ActiveWorker *)) {
    if (active->worker)
        worker_hold(active->worker, false);
    bool is_done = step(active);
    worker_hold(active->worker, true);
    return is_done;
}

static void measure_together(const PairSide pair_sides[2]) {
    g_auto(ActiveWorker) first = {.pair_side = pair_sides[0]};
    g_auto(ActiveWorker) second = {.pair_side = pair_sides[1]};
    if (!in_turn(&first, prepare) || !in_turn(&second, prepare))
        return;
    equalise_iterations(pair_sides);
    double deadline = second.deadline + first.pair_side.sampling->seconds;
    for (guint taken = 0; taken < first.pair_side.sampling->samples; taken++) {
        if (taken > 0 && clock_seconds() + first.last.cost + second.last.cost > deadline)
            break;
        bool is_swapped = g_random_boolean();
        if (!in_turn(is_swapped ? &second : &first, keep_warm_sample) ||
            !in_turn(is_swapped ? &first : &second, keep_warm_sample))
            return;
    }
    if (in_turn(&first, finish))
        in_turn(&second, finish);
}

/* Only running it tells whether a benchmark's function has a check; asv's have none. */
static bool may_check(const PlannedCell *planned) {
    return planned->declared->entry->kind != ENTRY_PYTHON;
}

const Executor WORKER_EXECUTOR = {
    .rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .measure_together = measure_together,
    .may_check = may_check,
};

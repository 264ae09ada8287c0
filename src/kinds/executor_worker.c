/* A round of a program's benchmark is one fresh worker: first call, warm-ups, samples. */
#include "base/units.h"
#include "config/placeholders.h"
#include "kinds/executor.h"
#include "worker/client.h"

#include <math.h>

enum { WARM_UPS = 3 };
static const double MOST_ITERATIONS = 1e9, LONGEST_LEAD_IN = 0.005;

static const Metric FIRST_CALL = {"first_call", UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};

const char *const STAGES_NAMES[] = {"off", "aggregate", "exact", NULL};

static Worker *start(const Turn *turn, Round *round) {
    g_auto(GStrv) argv =
        placeholders_fill(turn->task->member->entry->program, NULL, turn->station->environment);
    return worker_start((const char *const *)argv, &turn->place, turn->task->member->timeout,
                        round);
}

static bool set_up(Worker *worker, const Turn *turn, bool check) {
    return worker_set_up(worker, check, STAGES_NAMES[turn->stages],
                         turn->task->member->declaration->setup_timeout);
}

/* A device's first call may compile its kernels, so there it is no sample, even for --quick. */
static void call_once(const Turn *turn, bool check, Round *round) {
    g_autoptr(Worker) worker = start(turn, round);
    bool first_counts = g_str_equal(turn->station->device->backend, BACKEND_CPU);
    double seconds = 0;
    if (!set_up(worker, turn, check) || !worker_sample(worker, 1, &seconds))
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
    bool is_first = pace->iterations == 0,
         calibrates = is_first && !worker_fixed_iterations(worker);
    if (is_first)
        pace->iterations = MAX(worker_fixed_iterations(worker), 1);
    for (guint warm = 0; warm < WARM_UPS;) {
        if (!(is_first && warm == 0) && !has_time(deadline, pace->samples + 1, last)) {
            pace->was_cut = true;
            break;
        }
        if (!take_sample(worker, pace->iterations, last))
            return false;
        warm++;
        double iterations = (double)pace->iterations,
               cost = fmax(last->cost - worker_sample_setup(worker), last->timed);
        if (calibrates && cost < pace->sample_seconds / 2 && iterations < MOST_ITERATIONS) {
            iterations *= fmin(100, pace->sample_seconds / cost);
            pace->iterations = (guint64)fmin(ceil(iterations), MOST_ITERATIONS);
            warm = 0;
        }
    }
    return true;
}

/* A worker that is giving a round. */
typedef struct {
    Corner corner;
    Worker *worker;
    Sample last;
    double deadline;
} Sitting;

static void sitting_clear(Sitting *sitting) {
    g_clear_pointer(&sitting->worker, worker_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sitting, sitting_clear)

static bool prepare(Sitting *sitting) {
    const Corner *corner = &sitting->corner;
    sitting->worker = start(corner->turn, corner->round);
    if (!set_up(sitting->worker, corner->turn, false) ||
        !take_sample(sitting->worker, 1, &sitting->last))
        return false;
    round_add(corner->round, &FIRST_CALL, sitting->last.timed);

    /* A first call may compile or fault pages in, so it says little of the next. */
    sitting->last.cost = corner->pace->sample_cost;
    sitting->deadline = clock_seconds() + corner->pace->seconds;
    return warm_up(sitting->worker, corner->pace, sitting->deadline, &sitting->last);
}

static bool keep_sample(Sitting *sitting) {
    if (!take_sample(sitting->worker, sitting->corner.pace->iterations, &sitting->last))
        return false;
    worker_keep_sample(sitting->worker);
    return true;
}

static bool finish(Sitting *sitting) {
    Pace *pace = sitting->corner.pace;
    pace->sample_cost = sitting->last.cost;
    json_put_number(round_find(sitting->corner.round, METRIC_TIME)->details, "iterations",
                    (double)pace->iterations);
    return worker_finish(sitting->worker);
}

static void measure(const Turn *turn, Pace *pace, Round *round) {
    g_auto(Sitting) sitting = {{turn, pace, round}};
    if (!prepare(&sitting))
        return;
    for (guint taken = 0; taken < pace->samples; taken++) {
        if (taken > 0 && !has_time(sitting.deadline, 1, &sitting.last)) {
            pace->was_cut = true;
            break;
        }
        if (!keep_sample(&sitting))
            return;
    }
    finish(&sitting);
}

/* The other side has just had the caches, and this side's threads have slept. One untimed call
 * mends both, where that is cheap enough for them to matter. */
static bool keep_warm_sample(Sitting *sitting) {
    bool is_warm =
        sitting->last.cost > LONGEST_LEAD_IN || worker_sample(sitting->worker, 1, &(double){0});
    return is_warm && keep_sample(sitting);
}

/* The worker runs for this step alone. */
static bool in_turn(Sitting *sitting, bool (*step)(Sitting *)) {
    if (sitting->worker)
        worker_hold(sitting->worker, false);
    bool is_done = step(sitting);
    worker_hold(sitting->worker, true);
    return is_done;
}

static void measure_together(const Corner corners[2]) {
    g_auto(Sitting) first = {corners[0]};
    g_auto(Sitting) second = {corners[1]};
    if (!in_turn(&first, prepare) || !in_turn(&second, prepare))
        return;
    corners_level(corners);
    double deadline = second.deadline + first.corner.pace->seconds;
    for (guint taken = 0; taken < first.corner.pace->samples; taken++) {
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
static bool may_check(const Task *task) {
    return task->member->entry->kind != ENTRY_PYTHON;
}

const Driver PROGRAM_DRIVER = {
    .rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .measure_together = measure_together,
    .may_check = may_check,
};

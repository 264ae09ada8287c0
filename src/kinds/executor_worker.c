#include "kinds/executor_worker.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "device/device.h"
#include "instruments/stages.h"
#include "kinds/short_sampling.h"
#include "kinds/worker_repetition.h"
#include "kinds/worker_start.h"
#include "worker/client.h"

#include <math.h>

/* A brief warm-up has the iterations of a sample divided by this. */
enum { BRIEF_DIVISOR = 4 };

/* Calibration multiplies the iterations by at most this at a time. */
static const double MAX_GROWTH = 100;

/* In a pair, a sample that costs up to so many seconds is preceded by an untimed call. */
static const double MAX_LEAD_IN_SECONDS = 0.005;

/* How long a round of only short samples warms up. Spells of calm are short, so it must be quick.
 */
static const double SHORT_WARM_UP_SECONDS = 0.003;

static const Metric FIRST_CALL = {
    .name = "first_call", .unit = UNIT_SECONDS, .role = ROLE_DIAGNOSTIC};

/* ---- Listing ---- */

static bool add_declared(const ListRequest *request, const cJSON *object, BenchmarkList *list,
                         GError **error) {
    const char *name = json_text(object, "name");
    g_autofree char *shown = text_last_line(name ? name : "");
    g_autofree char *origin = g_strdup_printf("%s: benchmark \"%s\"", request->label, shown);
    Declaration *declaration =
        declaration_read(&(Reader){.origin = origin, .error = error}, object, (FieldSet){0});
    if (declaration) {
        declaration->may_fork = json_flag(object, "may_fork");
        declaration->is_unpinned = declaration->runs_once && json_flag(object, "unpinned");
    }
    return declaration && benchmark_list_take(list, request->entry, declaration, error);
}

/* A version that the config or an earlier program has given stays. */
static void add_packages(BenchmarkList *list, const cJSON *packages) {
    if (!cJSON_IsObject(packages))
        return;
    EACH_JSON(package, packages)
        if (!json_get(list->packages, package->string))
            json_put_copy(list->packages, package->string, package);
}

/* Adds a failure for each part of the suite, such as a module, that could not be loaded. */
static bool add_unlisted(const ListRequest *request, const cJSON *parts, BenchmarkList *list,
                         GError **error) {
    EACH_JSON(part, parts) {
        const char *name = json_text(part, "name"), *reason = json_text(part, "reason");
        g_autofree char *label =
            text_shorten(name && *name ? name : request->label, LIMIT_NAME_BYTES / 4);
        g_auto(Round) round = round_new(NULL);
        round_fail(&round, STATUS_FAILED, NULL, "%s", reason ? reason : "no reason was given");
        round.output = g_strdup(json_text(part, "output"));
        if (!benchmark_list_add_failure(list, label, &round, error))
            return false;
    }
    return true;
}

bool list_worker_benchmarks(const ListRequest *request, BenchmarkList *list, GError **error) {
    g_auto(Round) round = round_new(NULL);
    g_autoptr(Worker) worker =
        worker_start(request->argv, request->env, benchmark_entry_timeout(request->entry), &round);
    g_autoptr(cJSON) message = worker_list(worker);
    if (!message)
        return benchmark_list_add_failure(list, request->label, &round, error);

    if (cJSON_IsFalse(json_get(message, "optimised")))
        request->observer->warn("%s was compiled without optimisation; add -O2 to its flags",
                                request->label);
    if (json_text(message, "compiler"))
        json_put_text(list->compilers, request->label, json_text(message, "compiler"));
    add_packages(list, json_get(message, "packages"));

    const cJSON *benchmarks = json_get(message, "benchmarks");
    const cJSON *unlisted = json_get(message, "unlisted");
    if (!cJSON_IsArray(benchmarks) || (!benchmarks->child && !json_first(unlisted)))
        return error_set(error, "%s declares no benchmarks; call bstore_add() before bstore_main()",
                         request->label);
    EACH_JSON(object, benchmarks)
        if (!add_declared(request, object, list, error))
            return false;
    return add_unlisted(request, unlisted, list, error);
}

/* ---- One call ---- */

static void call_once(const RoundContext *context, bool check, Round *round) {
    g_autoptr(Worker) worker = worker_start_for(context, check, round);
    double seconds = 0;
    if (round->status != STATUS_OK || worker_sample(worker, 1, &seconds) != STATUS_OK)
        return;

    /* A device's first call may compile its kernels, so it is no sample, even for --quick. */
    if (g_str_equal(context->backend, BACKEND_CPU) || worker_cold_samples(worker) > 0) {
        worker_keep_sample(worker);
    } else if (!check) {
        if (worker_sample(worker, 1, &seconds) != STATUS_OK)
            return;
        worker_keep_sample(worker);
    }
    worker_finish(worker);
}

/* ---- The steps of a round. Each returns the round's status. ---- */

/* A worker that is giving a round. */
typedef struct {
    const RoundContext *context;
    SamplingPlan *sampling;
    Round *round;
    Worker *worker;
    guint64 last_iterations;
    double last_timed;      /* the seconds that the latest sample reported */
    double last_cost;       /* the seconds that it took, untimed parts included */
    double least_call;      /* the least that an iteration has cost, since the first call */
    double deadline;        /* for its warm-ups and samples */
    double startup_seconds; /* until its first call had ended */
} ActiveWorker;

static void active_worker_clear(ActiveWorker *active) {
    g_clear_pointer(&active->worker, worker_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ActiveWorker, active_worker_clear)

/* Returns what the iterations of the latest sample cost, their untimed parts included. */
static double cost_of_sample(const ActiveWorker *active) {
    double loop = worker_sample_loop(active->worker);
    return fmax(isnan(loop) ? active->last_cost - worker_sample_setup(active->worker) : loop,
                active->last_timed);
}

static Status take_sample(ActiveWorker *active, guint64 iterations) {
    double started = clock_seconds();
    Status status = worker_sample(active->worker, iterations, &active->last_timed);
    active->last_cost = fmax(clock_seconds() - started, active->last_timed);
    active->last_iterations = iterations;
    active->least_call = fmin(active->least_call, cost_of_sample(active) / (double)iterations);
    return status;
}

/* Whether the benchmark wants no call but those of its samples. */
static bool is_cold(const ActiveWorker *active) {
    return worker_cold_samples(active->worker) > 0;
}

static guint samples_wanted(const ActiveWorker *active) {
    guint planned = active->sampling->samples;
    return is_cold(active) ? MIN(planned, worker_cold_samples(active->worker)) : planned;
}

static bool has_time_for(const ActiveWorker *active, guint samples) {
    return clock_seconds() + samples * active->last_cost <= active->deadline;
}

/* Raises the iterations if the latest sample was under half as long as the plan wants. Returns
 * whether it did. */
static bool raise_iterations(const ActiveWorker *active) {
    SamplingPlan *sampling = active->sampling;
    double iterations = (double)sampling->iterations;
    double cost = cost_of_sample(active);
    if (cost >= sampling->sample_seconds / 2 || iterations >= MAX_ITERATIONS)
        return false;
    iterations *= fmin(MAX_GROWTH, sampling->sample_seconds / cost);
    sampling->iterations = (guint64)fmin(ceil(iterations), MAX_ITERATIONS);
    return true;
}

/* In a cell's first round the warm-ups also calibrate the iterations. All of them in a row must be
 * long enough, so that one stall of the machine cannot leave a quick body timed call by call. */
static Status warm_up(ActiveWorker *active, guint count) {
    SamplingPlan *sampling = active->sampling;
    guint64 fixed_iterations = worker_fixed_iterations(active->worker);
    bool is_first_round = sampling->iterations == 0;
    bool calibrates = is_first_round && fixed_iterations == 0;
    if (is_first_round)
        sampling->iterations = MAX(fixed_iterations, 1);

    guint done = 0;
    while (done < count && !is_cold(active)) {
        bool is_required = is_first_round && done == 0;
        if (!is_required && !has_time_for(active, sampling->samples + 1)) {
            sampling->was_cut = true;
            break;
        }
        bool is_brief = sampling->has_brief_warm_ups && !is_first_round && fixed_iterations == 0;
        if (take_sample(active, MAX(sampling->iterations / (is_brief ? BRIEF_DIVISOR : 1), 1)) !=
            STATUS_OK)
            break;
        done++;
        if (calibrates && raise_iterations(active))
            done = 0;
    }
    return active->round->status;
}

/* Starts the worker, and takes it through its first call. */
static Status start_up(ActiveWorker *active) {
    double started = clock_seconds();
    active->worker = worker_start_for(active->context, false, active->round);
    if (active->round->status != STATUS_OK)
        return active->round->status;
    if (!is_cold(active)) {
        if (take_sample(active, 1) != STATUS_OK)
            return active->round->status;
        round_add(active->round, &FIRST_CALL, active->last_timed);
    }
    active->startup_seconds = clock_seconds() - started;

    /* A first call may compile or fault pages in, so it says little about the cost of the next. */
    active->last_cost = active->sampling->sample_cost;
    active->least_call = INFINITY;
    active->deadline = clock_seconds() + active->sampling->round_seconds;
    return STATUS_OK;
}

/* Starts the worker, and takes it up to its first sample. */
static Status prepare(ActiveWorker *active) {
    return start_up(active) == STATUS_OK ? warm_up(active, active->sampling->warm_ups)
                                         : active->round->status;
}

static Status add_sample(ActiveWorker *active) {
    if (take_sample(active, active->sampling->iterations) == STATUS_OK)
        worker_keep_sample(active->worker);
    return active->round->status;
}

static Status finish(ActiveWorker *active) {
    active->sampling->sample_cost = active->last_cost;
    json_put_number(round_find(active->round, METRIC_TIME)->details, "iterations",
                    (double)active->sampling->iterations);
    if (active->round->short_samples->len > 0) {
        EACH(Result, result, active->round->results)
            result_round_to_floats(result);
    }
    return worker_finish(active->worker);
}

/* ---- Short samples ---- */

static bool may_take_short_samples(const ActiveWorker *active) {
    const RoundContext *context = active->context;
    return active->sampling->levels && worker_fixed_iterations(active->worker) == 0 &&
           g_str_equal(context->backend, BACKEND_CPU) &&
           g_str_equal(context->setup.stage_mode, STAGE_MODE_OFF) && !context->setup.wrapper;
}

/* Takes `first` plain warm-ups, which show whether the cell is suitable for short samples. Those
 * then take the place of `replaced` further warm-ups. To wait for undisturbed ones, the round may
 * take a share of the time that a new process would need to get as far. */
static Status warm_up_with_short_samples(ActiveWorker *active, guint first, guint replaced) {
    SamplingPlan *sampling = active->sampling;
    worker_ask_for_usage(active->worker, true);
    if (warm_up(active, first) != STATUS_OK)
        return active->round->status;
    worker_ask_for_usage(active->worker, false);

    double replaced_seconds = replaced * active->last_cost;
    double plain_seconds =
        active->startup_seconds + (sampling->warm_ups + sampling->samples) * active->last_cost;
    double time_left = active->deadline - clock_seconds() - sampling->samples * active->last_cost;
    const ShortSampling short_sampling = {
        .worker = active->worker,
        .round = active->round,
        .levels = sampling->levels,
        .call_seconds = active->least_call,
        .least_seconds = replaced_seconds - active->last_cost / 2,
        .wait_seconds = MAX_EXTRA_SHARE * active->startup_seconds,
        .most_seconds = fmin(replaced_seconds + MAX_EXTRA_SHARE * plain_seconds, time_left),
    };
    if (!short_sampling_is_possible(&short_sampling, MAX(active->last_iterations, 1)) ||
        time_left <= 0)
        return warm_up(active, replaced);

    sampling->call_seconds = active->least_call;
    double started = clock_seconds();
    Status status = short_sampling_run(&short_sampling);
    sampling->extra_seconds = fmax(clock_seconds() - started - replaced_seconds, 0);
    return status;
}

/* An ordinary round has shown that the cell is suitable, and how long a call takes. */
static void measure_short(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    g_auto(ActiveWorker) active = {.context = context, .sampling = sampling, .round = round};
    double iterations = fmin(ceil(SHORT_WARM_UP_SECONDS / sampling->call_seconds), MAX_ITERATIONS);
    if (start_up(&active) != STATUS_OK || take_sample(&active, (guint64)iterations) != STATUS_OK)
        return;
    const ShortSampling short_sampling = {
        .worker = active.worker,
        .round = round,
        .levels = sampling->levels,
        .call_seconds = sampling->call_seconds,
        .wait_seconds = MAX_EXTRA_SHARE * active.startup_seconds,
        .most_seconds =
            MAX_EXTRA_SHARE * (active.startup_seconds +
                               (sampling->warm_ups + sampling->samples) * sampling->sample_cost),
    };
    if (short_sampling_run(&short_sampling) == STATUS_OK)
        worker_finish(active.worker);
}

/* ---- A round of one build ---- */

/* The first round needs all its plain warm-ups, to calibrate the iterations. */
static Status prepare_alone(ActiveWorker *active) {
    if (start_up(active) != STATUS_OK)
        return active->round->status;
    guint warm_ups = active->sampling->warm_ups;
    if (!may_take_short_samples(active))
        return warm_up(active, warm_ups);
    guint first = active->sampling->iterations == 0 ? warm_ups : 1;
    return warm_up_with_short_samples(active, first, warm_ups - first);
}

static void measure(const RoundContext *context, SamplingPlan *sampling, Round *round) {
    g_auto(ActiveWorker) active = {.context = context, .sampling = sampling, .round = round};
    sampling->extra_seconds = 0;
    if (prepare_alone(&active) != STATUS_OK)
        return;
    for (guint taken = 0; taken < samples_wanted(&active); taken++) {
        if (taken > 0 && !has_time_for(&active, 1)) {
            sampling->was_cut = true;
            break;
        }
        if (add_sample(&active) != STATUS_OK)
            return;
    }
    finish(&active);
}

/* ---- A pair of rounds ---- */

/* The other side has just had the caches, and this side's threads have slept. One untimed call
 * makes up for both, where samples are short enough for them to matter. */
static Status add_warm_sample(ActiveWorker *active) {
    double ignored = 0;
    if (!is_cold(active) && active->last_cost <= MAX_LEAD_IN_SECONDS &&
        worker_sample(active->worker, 1, &ignored) != STATUS_OK)
        return active->round->status;
    return add_sample(active);
}

/* The values of short samples cannot be compared with those of an ordinary run. So the first pairs
 * also take one sample of the ordinary length. */
static Status finish_side(ActiveWorker *active) {
    SamplingPlan *sampling = active->sampling;
    bool is_short = worker_fixed_iterations(active->worker) == 0 &&
                    (sampling->iterations > 1 || active->least_call < PLAIN_SAMPLE_SECONDS / 2);
    result_set_sampling(round_find(active->round, METRIC_TIME),
                        is_short ? SAMPLING_SHORT : SAMPLING_PLAIN);
    if (is_short && sampling->plain_pairs > 0) {
        sampling->plain_pairs--;
        double iterations = fmin(ceil(PLAIN_SAMPLE_SECONDS / active->least_call), MAX_ITERATIONS);
        double ignored = 0;
        if (worker_sample(active->worker, (guint64)iterations, &ignored) != STATUS_OK)
            return active->round->status;
        worker_keep_as_plain_time(active->worker);
    }
    return finish(active);
}

typedef Status WorkerStep(ActiveWorker *active);

/* Lets a worker run for one step, and stops it again, so that its threads take nothing from the
 * other side. */
static Status take_step_alone(ActiveWorker *active, WorkerStep *step) {
    if (active->worker)
        worker_set_suspended(active->worker, false);
    Status status = step(active);
    worker_set_suspended(active->worker, true);
    return status;
}

/* Has one worker take a step, and then the other, unless the first has failed. */
static Status take_steps(ActiveWorker *first, ActiveWorker *second, WorkerStep *step) {
    Status status = take_step_alone(first, step);
    return status == STATUS_OK ? take_step_alone(second, step) : status;
}

static ActiveWorker active_worker_for(const PairSide *side) {
    return (ActiveWorker){
        .context = side->context, .sampling = side->sampling, .round = side->round};
}

static void measure_together(const PairSide sides[2]) {
    g_auto(ActiveWorker) one = active_worker_for(&sides[0]);
    g_auto(ActiveWorker) other = active_worker_for(&sides[1]);
    if (take_steps(&one, &other, prepare) != STATUS_OK)
        return;
    equalise_iterations(sides);

    double deadline = other.deadline + one.sampling->round_seconds;
    guint samples = MIN(samples_wanted(&one), samples_wanted(&other));
    for (guint taken = 0; taken < samples; taken++) {
        if (taken > 0 && clock_seconds() + one.last_cost + other.last_cost > deadline)
            break;
        /* The order is random, so that a periodic disturbance cannot favour one side. */
        Status status = g_random_boolean() ? take_steps(&other, &one, add_warm_sample)
                                           : take_steps(&one, &other, add_warm_sample);
        if (status != STATUS_OK)
            return;
    }
    take_steps(&one, &other, finish_side);
}

const Executor WORKER_EXECUTOR = {
    .default_rounds = 5,
    .call_once = call_once,
    .measure = measure,
    .measure_short = measure_short,
    .measure_together = measure_together,
    .repeat = worker_repeat,
    .by_hand = worker_by_hand,
    .finish_by_hand = worker_finish_by_hand,
};

#include "kinds/short_sampling.h"

#include "base/clock.h"
#include "stats/undisturbed.h"

#include <math.h>

/* Most samples of this length fall between two timer interrupts. */
static const double SAMPLE_SECONDS = 0.00025;

/* During a longer call, a disturbance could well come and go without the controls seeing it. */
static const double MAX_CALL_SECONDS = 0.005;

/* One request asks for about this many seconds of samples, and for at least so many samples. */
static const double REQUEST_SECONDS = 0.005;
enum { MIN_SAMPLES_PER_REQUEST = 4, MAX_SAMPLES_PER_REQUEST = 100 };

/* A round tries to make this many calls, so that a cost that comes once in 100 is among them. */
enum { WANTED_CALLS = 128 };

static const double MAX_OTHER_THREADS = 0.1;

/* A cell counts as waiting if it does so this often in one sample, or in every other call. */
enum { MAX_WAITS = 8 };

bool short_sampling_is_possible(const ShortSampling *sampling, guint64 iterations) {
    WorkerUsage usage;
    if (!worker_sample_usage(sampling->worker, &usage))
        return false;

    Round *round = sampling->round;
    if (usage.other_threads > MAX_OTHER_THREADS)
        round->plain_reason = SAMPLING_THREADS;
    else if (usage.waits >= fmin(MAX_WAITS, (double)iterations / 2))
        round->plain_reason = SAMPLING_WAITS;
    else if (sampling->call_seconds > MAX_CALL_SECONDS)
        round->plain_reason = SAMPLING_LONG_CALLS;
    return round->plain_reason == SAMPLING_PLAIN;
}

static bool wants_more(const ShortSampling *sampling, double elapsed) {
    const GArray *taken = sampling->round->short_samples;
    const ShortSample *samples = (const ShortSample *)taken->data;
    if (elapsed >= sampling->most_seconds || taken->len == 0)
        return false;
    if (elapsed < sampling->least_seconds)
        return true;

    /* A level that is holding now is worth staying for, until it has given enough. */
    bool has_enough = false;
    for (LevelKind kind = 0; kind < LEVEL_COUNT; kind++) {
        bool is_enough = undisturbed_reduce(samples, taken->len, sampling->levels, kind).is_enough;
        if (!is_enough && !has_enough &&
            short_sample_is_at(&samples[taken->len - 1], crowding_level(sampling->levels, kind)))
            return true;
        has_enough |= is_enough;
    }
    if (has_enough)
        return taken->len * sampling->round->short_iterations < WANTED_CALLS;
    return elapsed < sampling->least_seconds + sampling->wait_seconds;
}

Status short_sampling_run(const ShortSampling *sampling) {
    Round *round = sampling->round;
    double iterations = fmax(1, rint(SAMPLE_SECONDS / sampling->call_seconds));
    double count = CLAMP(REQUEST_SECONDS / (iterations * sampling->call_seconds),
                         MIN_SAMPLES_PER_REQUEST, MAX_SAMPLES_PER_REQUEST);
    round->short_iterations = (guint64)iterations;

    double started = clock_seconds();
    do {
        if (worker_take_short_samples(sampling->worker, round->short_iterations, (guint)count) !=
            STATUS_OK)
            break;
        double floor = crowding_find_floor((const ShortSample *)round->short_samples->data,
                                           round->short_samples->len);
        sampling->levels->floor = fmin(sampling->levels->floor, floor);
    } while (wants_more(sampling, clock_seconds() - started));
    return round->status;
}

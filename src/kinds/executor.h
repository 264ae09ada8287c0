/* How one round of a cell is taken: from a program through a worker, or by executing a command. */
#pragma once

#include "measure/device_env.h"

typedef enum { STAGES_OFF, STAGES_AGGREGATE, STAGES_EXACT } Stages;
extern const char *const STAGES_NAMES[];

/* One cell's turn on a device. */
typedef struct {
    const DeviceEnv *device_env;
    const PlannedCell *planned;
    ExecEnv env;
    Stages stages;
} RoundContext;

/* How much a round takes. It lasts from one round of a cell to the next. */
typedef struct {
    guint samples;
    double sample_seconds; /* that calibration aims at */
    double seconds;        /* for warm-ups and samples; a round takes fewer rather than overrun */
    guint64 iterations;    /* in each sample; 0 until the first round has settled them */
    double sample_cost;    /* the seconds that the latest sample took */
    bool was_called;       /* the cell has just been run for its check */
    bool was_cut;          /* some round took fewer */
} SamplingPlan;

/* One build's part in a pair of rounds. */
typedef struct {
    const RoundContext *context;
    SamplingPlan *sampling;
    Round *round;
} PairSide;

/* Gives both the smaller number of iterations. What a sample costs once, such as filling the caches
 * again, would otherwise weigh more on one side in every pair. */
static inline void equalise_iterations(const PairSide pair_sides[2]) {
    pair_sides[0].sampling->iterations = pair_sides[1].sampling->iterations =
        MIN(pair_sides[0].sampling->iterations, pair_sides[1].sampling->iterations);
}

typedef struct {
    guint rounds; /* by default */
    /* Takes at most one sample, and checks the output when asked to. */
    void (*call_once)(const RoundContext *context, bool check, Round *round);
    void (*measure)(const RoundContext *context, SamplingPlan *sampling, Round *round);
    /* A round of each, both alive and sampled in turns; the first starts first. When one fails, the
     * other's round is unfinished. NULL where a round is one sample. */
    void (*measure_together)(const PairSide pair_sides[2]);
    /* Whether there may be a check to make. */
    bool (*may_check)(const PlannedCell *planned);
} Executor;

extern const Executor WORKER_EXECUTOR, COMMAND_EXECUTOR, HARNESS_EXECUTOR;

static inline const Executor *executor_for(const PlannedCell *planned) {
    if (planned->declared->declaration->selection)
        return &HARNESS_EXECUTOR;
    return planned->declared->entry->program ? &WORKER_EXECUTOR : &COMMAND_EXECUTOR;
}

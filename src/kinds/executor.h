/* How one round of a cell is taken: from a program through a worker, or by executing a command. */
#pragma once

#include "measure/device_env.h"

typedef enum { STAGES_OFF, STAGES_AGGREGATE, STAGES_EXACT } Stages;
extern const char *const STAGES_NAMES[];

/* One cell's turn on a device. */
typedef struct {
    const Station *station;
    const Task *task;
    Place place;
    Stages stages;
} Turn;

/* How much a round takes. It lasts from one round of a cell to the next. */
typedef struct {
    guint samples;
    double sample_seconds; /* that calibration aims at */
    double seconds;        /* for warm-ups and samples; a round takes fewer rather than overrun */
    guint64 iterations;    /* in each sample; 0 until the first round has settled them */
    double sample_cost;    /* the seconds that the latest sample took */
    bool was_called;       /* the cell has just been run for its check */
    bool was_cut;          /* some round took fewer */
} Pace;

/* One build's part in a pair of rounds. */
typedef struct {
    const Turn *turn;
    Pace *pace;
    Round *round;
} Corner;

/* Gives both the smaller number of iterations. What a sample costs once, such as filling the caches
 * again, would otherwise weigh more on one side in every pair. */
static inline void corners_level(const Corner corners[2]) {
    corners[0].pace->iterations = corners[1].pace->iterations =
        MIN(corners[0].pace->iterations, corners[1].pace->iterations);
}

typedef struct {
    guint rounds; /* by default */
    /* Takes at most one sample, and checks the output when asked to. */
    void (*call_once)(const Turn *turn, bool check, Round *round);
    void (*measure)(const Turn *turn, Pace *pace, Round *round);
    /* A round of each, both alive and sampled in turns; the first starts first. When one fails, the
     * other's round is unfinished. NULL where a round is one sample. */
    void (*measure_together)(const Corner corners[2]);
    /* Whether there may be a check to make. */
    bool (*may_check)(const Task *task);
} Driver;

extern const Driver PROGRAM_DRIVER, COMMAND_DRIVER, HARNESS_DRIVER;

static inline const Driver *driver_for(const Task *task) {
    if (task->member->declaration->selection)
        return &HARNESS_DRIVER;
    return task->member->entry->program ? &PROGRAM_DRIVER : &COMMAND_DRIVER;
}

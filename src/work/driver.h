/* How one round of a cell is taken: from a program through a worker, or by executing a command. */
#pragma once

#include "work/station.h"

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
    double seconds;     /* for warm-ups and samples; a round takes fewer rather than overrun */
    guint64 iterations; /* in each sample; 0 until the first round has settled them */
    double sample_cost; /* the seconds that the latest sample took */
    bool was_called;    /* the cell has just been run for its check */
    bool was_cut;       /* some round took fewer */
} Pace;

typedef struct {
    guint rounds; /* by default */
    /* Takes at most one sample, and checks the output when asked to. */
    void (*call_once)(const Turn *turn, bool check, Round *round);
    void (*measure)(const Turn *turn, Pace *pace, Round *round);
    /* Whether there may be a check to make. */
    bool (*may_check)(const Task *task);
} Driver;

extern const Driver PROGRAM_DRIVER, COMMAND_DRIVER;

static inline const Driver *driver_for(const Task *task) {
    return task->member->entry->program ? &PROGRAM_DRIVER : &COMMAND_DRIVER;
}

/* The state of one cell, which is a benchmark with one value chosen on each of its axes: what the
 * cell needs, the sample being timed, and what it will report at its end. */
#pragma once

#include "lib/benchmark.h"

#pragma GCC visibility push(hidden)

/* What the benchmark said about a cell with the bstore_cell_ functions. */
typedef struct {
    double memory, largest_buffer; /* in bytes */
    double work;                   /* the items that one iteration handles */
    double bytes, flops;           /* its traffic in the device's memory, and its arithmetic */
    bool needs_fp64, smoke, on_host;
    char *boundary;
} CellDescription;

/* A value that the benchmark reported with bstore_metric(). */
typedef struct {
    char *name, *unit;
    double value;
    bstore_better better;
} CustomMetric;

/* The combined result of a cell's correctness checks. */
typedef struct {
    bool was_made; /* the benchmark made at least one check */
    char *failure; /* the message of the first check that failed, or NULL */

    bool is_numeric;       /* an array was compared, so the fields below are set */
    double error;          /* the error of the element that was largest relative to its tolerance */
    double tolerance_used; /* that error divided by its tolerance; above 1 it fails */
    Tolerance tolerance;
} CheckResult;

/* What bstore_stage() does, as chosen by `bstore run --stages`. */
typedef enum {
    STAGES_OFF,       /* nothing */
    STAGES_AGGREGATE, /* it reads the clock */
    STAGES_EXACT      /* it waits for the device, then reads the clock */
} StageMode;

typedef struct {
    char *name;
    double seconds; /* spent in this stage during the current sample */
} StageTime;

typedef enum {
    THROTTLE_POWER,
    THROTTLE_THERMAL,
    THROTTLE_HARDWARE,
    THROTTLE_BRAKE,
    THROTTLE_COUNT
} ThrottleReason;

/* The device's clock rates, which are read between samples. */
typedef struct {
    double core_hz, memory_hz;      /* the latest reading; not positive when unknown */
    bool throttled[THROTTLE_COUNT]; /* whether any reading showed that reason */
} DeviceClocks;

/* Whether the benchmark's function is before, inside or after its timed loop. */
typedef enum { CELL_SETUP, CELL_LOOP, CELL_CLEANUP } CellPhase;

typedef struct CellState CellState;
typedef struct CellDevice CellDevice; /* defined in device.h */

/* Decides how many samples a cell takes, and how long they are. It is called when the timed loop
 * is first reached, with the `seconds` that set-up took, and then after each sample, with the
 * `seconds` of that sample. It returns the iterations of the next sample, or 0 to end the loop. */
typedef uint64_t SampleController(CellState *cell, double seconds);

struct CellState {
    bstore_state base; /* what the benchmark is given; it is first, so that cell_of() can cast */
    const bstore_benchmark *benchmark;
    size_t index; /* among the benchmark's cells, where the last axis varies fastest */
    CellDescription description;
    SampleController *controller;
    void *controller_data;
    CellDevice *device; /* NULL except while the cell runs */
    bool checking;      /* this run checks the output; see bstore_checking() */
    StageMode stage_mode;
    CellPhase phase;

    /* The current sample. */
    int64_t started_ns;          /* when it began, moved later by the length of each pause */
    int64_t paused_ns;           /* when the timer was paused, or 0 while it runs */
    bool is_profiled;            /* profilers are told when the timer runs; see region.h */
    bool timer_has_run;          /* the timer has been resumed since the sample began */
    uint64_t pending_iterations; /* iterations that a cold-cache loop has yet to be given */
    StageTime *stages;
    size_t stage_count;
    StageTime *stage;         /* the stage being timed, or NULL */
    int64_t stage_started_ns; /* the sample's timed length when that stage began */
    double device_seconds;    /* as measured by the device's own timer */
    bool has_device_time;

    /* What the cell reports at its end. */
    char *skip_reason, *fail_reason; /* at most one of them is set */
    bool had_no_queue;               /* it ran on a device, but gave us nothing to wait for */
    CheckResult check;
    CustomMetric *metrics;
    size_t metric_count;
    size_t peak_device_bytes;
    DeviceClocks clocks;
};

/* Returns the cell that contains the public `state`. */
static inline CellState *cell_of(const bstore_state *state) {
    return (CellState *)state;
}

/* Returns whether bstore_skip() or bstore_fail() has been called for the cell. */
static inline bool is_skipped_or_failed(const CellState *cell) {
    return cell->skip_reason || cell->fail_reason;
}

/* Returns a new state for the benchmark's cell number `index`, after passing it to the function
 * given to bstore_cells(), if there is one. The caller releases it with bstore_clear_cell(). */
CellState bstore_describe_cell(const bstore_benchmark *benchmark, size_t index);

/* Frees what the cell owns, but not the struct itself. */
void bstore_clear_cell(CellState *cell);

/* Returns the cell's value on the axis with this index. The benchmark owns the string. */
const char *bstore_axis_value(const CellState *cell, size_t axis);

#pragma GCC visibility pop

/* Private to libbstore. It lives in users' processes, so it uses only the C library, and every
 * symbol that it shares between files starts with bstore_. */
#pragma once

#include "lib/bstore.h"

#include <stdarg.h>
#include <stdio.h>

#pragma GCC visibility push(hidden)

#define UNUSED __attribute__((unused))

typedef struct {
    char *name;
    char **values;
    size_t count;
    bool is_size;
    char *default_value;
} DeclaredAxis;

typedef struct {
    double rtol, atol;
} Tolerance;

struct bstore_benchmark {
    bstore_benchmark *next;
    char *name;
    bstore_function *function;
    bstore_function *describe;
    const void *data;
    DeclaredAxis *axes;
    size_t axis_count;
    char *version, *boundary, *cache, *reference, *work_unit;
    char **backends;
    size_t backend_count;
    bool wants_cold_cache;
    double timeout;
    Tolerance tolerances[2];
};

typedef struct {
    double memory, largest_buffer, work;
    bool needs_fp64, smoke, on_host;
    char *boundary;
} CellDescription;

typedef struct {
    char *name, *unit;
    double value;
    bstore_better better;
} CustomMetric;

typedef struct {
    bool was_made;
    char *failure;         /* the first; NULL while all have passed */
    bool is_numeric;       /* whether the rest is set */
    double error;          /* the difference that used most of its tolerance */
    double tolerance_used; /* that difference over its tolerance */
    Tolerance tolerance;
} CheckResult;

typedef enum { STAGES_OFF, STAGES_AGGREGATE, STAGES_EXACT } StageMode;

typedef struct {
    char *name;
    double seconds; /* in this sample */
} StageTime;

typedef enum {
    THROTTLE_POWER,
    THROTTLE_THERMAL,
    THROTTLE_HARDWARE,
    THROTTLE_BRAKE,
    THROTTLE_COUNT
} ThrottleReason;

typedef struct {
    double core_hz, memory_hz;      /* after the latest sample; not positive when unknown */
    bool throttled[THROTTLE_COUNT]; /* after any */
} DeviceClocks;

typedef enum { CELL_SETUP, CELL_LOOP, CELL_CLEANUP } CellPhase;

typedef struct CellState CellState;
typedef struct CellDevice CellDevice;

/* Whoever decides on samples: bstore, or the stand-alone table. `seconds` is the time of set-up on
 * the first call, and of the last sample on later ones. Returns iterations, or 0 to stop. */
typedef uint64_t SampleController(CellState *cell, double seconds);

struct CellState {
    bstore_state base; /* first, so that the two convert */
    const bstore_benchmark *benchmark;
    size_t index; /* of the cell; the last axis is fastest */
    CellDescription description;
    SampleController *controller;
    void *controller_data;
    CellDevice *device; /* while the cell runs */
    StageMode stage_mode;
    CellPhase phase;

    /* The sample under way. */
    int64_t started_ns, paused_ns; /* nanoseconds; `paused` is 0 while the clock runs */
    uint64_t pending_iterations;   /* iterations that the loop has not been given yet */
    StageTime *stages, *stage;     /* all, and the one under way */
    size_t stage_count;
    int64_t stage_started_ns;
    double device_seconds;
    bool has_device_time;
    bool timer_has_run; /* the clock has */

    /* What the cell reports at its end. */
    bool checking;
    bool had_no_queue; /* the library knew of no work on the device to wait for */
    CheckResult check;
    char *skip_reason, *fail_reason; /* reasons */
    CustomMetric *metrics;
    size_t metric_count;
    size_t peak_device_bytes;
    DeviceClocks clocks;
};

static inline CellState *cell_of(const bstore_state *state) {
    return (CellState *)state;
}

static inline bool is_skipped_or_failed(const CellState *cell) {
    return cell->skip_reason || cell->fail_reason;
}

/* support.c. Running out of memory ends the program, like any other fatal error. */
_Noreturn void bstore_die(const char *format, ...) BSTORE_PRINTF(1);
void *bstore_grow(void *array, size_t count, size_t item_size); /* to count + 1, the new one zero */
char *bstore_format(const char *format, ...) BSTORE_PRINTF(1);
char *bstore_vformat(const char *format, va_list arguments);
double bstore_parse_number(const char *text, char **end);
int64_t bstore_nanoseconds(void);

/* declare.c */
const bstore_benchmark *bstore_first_benchmark(void);
void bstore_free_benchmarks(void);
bool bstore_has_too_many_cells(void);
size_t bstore_cell_count(const bstore_benchmark *benchmark); /* where there are not */
const char *bstore_axis_value(const CellState *cell, size_t axis);
CellState bstore_describe_cell(const bstore_benchmark *benchmark, size_t index);

/* cell.c */
void bstore_run_cell(CellState *cell, SampleController *controller, void *data);
void bstore_clear_cell(CellState *cell);

/* worker.c and standalone.c: the two ways to run. Each returns an exit status. */
int bstore_worker_main(const char *compiler, bool optimised);
int bstore_standalone_main(int argc, char **argv);

#pragma GCC visibility pop

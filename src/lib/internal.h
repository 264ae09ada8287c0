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
    char *usual;
} Axis;

typedef struct {
    double rtol, atol;
} Tolerance;

struct bstore_benchmark {
    bstore_benchmark *next;
    char *name;
    bstore_function *function;
    bstore_function *describe;
    const void *data;
    Axis *axes;
    size_t axis_count;
    char *version, *boundary, *cache, *reference, *work_unit;
    char **backends;
    size_t backend_count;
    bool is_cold;
    double timeout;
    Tolerance tolerances[2];
};

typedef struct {
    double memory, largest_buffer, work;
    bool needs_fp64, smoke, on_host;
    char *boundary;
} Demands;

typedef struct {
    char *name, *unit;
    double value;
    bstore_better better;
} Reading;

typedef struct {
    bool made;
    char *failure; /* the first; NULL while all have passed */
    bool numeric;  /* whether the rest is set */
    double error;  /* the difference that used most of its tolerance */
    double used;   /* that difference over its tolerance */
    Tolerance tolerance;
} Check;

typedef enum { STAGES_OFF, STAGES_AGGREGATE, STAGES_EXACT } Staging;

typedef struct {
    char *name;
    double seconds; /* in this sample */
} Stage;

typedef enum {
    THROTTLE_POWER,
    THROTTLE_THERMAL,
    THROTTLE_HARDWARE,
    THROTTLE_BRAKE,
    THROTTLE_COUNT
} Throttle;

typedef struct {
    double core_hz, memory_hz;      /* after the latest sample; not positive when unknown */
    bool throttled[THROTTLE_COUNT]; /* after any */
} Clocks;

typedef enum { PHASE_SETUP, PHASE_LOOP, PHASE_CLEANUP } Phase;

typedef struct State State;
typedef struct Device Device;

/* Whoever decides on samples: bstore, or the stand-alone table. `seconds` is the time of set-up on
 * the first call, and of the last sample on later ones. Returns iterations, or 0 to stop. */
typedef uint64_t Director(State *state, double seconds);

struct State {
    bstore_state shared; /* first, so that the two convert */
    const bstore_benchmark *benchmark;
    size_t index; /* of the cell; the last axis is fastest */
    Demands demands;
    Director *director;
    void *director_data;
    Device *device; /* while the cell runs */
    Staging staging;
    Phase phase;

    /* The sample under way. */
    int64_t began, paused; /* nanoseconds; `paused` is 0 while the clock runs */
    uint64_t held_back;    /* iterations that the loop has not been given yet */
    Stage *stages, *stage; /* all, and the one under way */
    size_t stage_count;
    int64_t stage_began;
    double device_seconds;
    bool has_device_time;
    bool has_run; /* the clock has */

    /* What the cell reports at its end. */
    bool checking;
    bool is_unwatched; /* the library knew of no work on the device to wait for */
    Check check;
    char *skipped, *failed; /* reasons */
    Reading *readings;
    size_t reading_count;
    size_t peak_device_bytes;
    Clocks clocks;
};

static inline State *state_of(const bstore_state *state) {
    return (State *)state;
}

static inline bool given_up(const State *state) {
    return state->skipped || state->failed;
}

/* support.c. Running out of memory ends the program, like any other fatal error. */
_Noreturn void bstore_die(const char *format, ...) BSTORE_PRINTF(1);
void *bstore_grow(void *array, size_t count, size_t item_size); /* to count + 1, the new one zero */
char *bstore_format(const char *format, ...) BSTORE_PRINTF(1);
char *bstore_format_list(const char *format, va_list arguments);
double bstore_parse_number(const char *text, char **end);
int64_t bstore_nanoseconds(void);

/* declare.c */
const bstore_benchmark *bstore_benchmarks(void);
void bstore_forget_benchmarks(void);
bool bstore_has_too_many_cells(void);
size_t bstore_cell_count(const bstore_benchmark *benchmark); /* where there are not */
const char *bstore_value_at(const State *state, size_t axis);
State bstore_describe(const bstore_benchmark *benchmark, size_t index);

/* cell.c */
void bstore_run_cell(State *state, Director *director, void *data);
void bstore_clear_state(State *state);

/* worker.c and standalone.c: the two ways to run. Each returns an exit status. */
int bstore_serve(const char *compiler, bool optimised);
int bstore_run_alone(int argc, char **argv);

#pragma GCC visibility pop

/* Private to libbstore: the device that a cell runs on. */
#pragma once

#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct Module Module;

struct Device {
    const Runtime *runtime;
    bool is_open;
    Opened opened;
    bool is_used; /* the library itself has given it work */
    bstore_waiter *waiter;
    void *waiter_data;
    bool is_marked; /* a start mark awaits its end */

    bstore_buffer *buffers;
    bstore_kernel *kernels;
    Module *modules;
    size_t allocated;
    void *evictor; /* the buffer that is overwritten for a cold cache */
};

/* device.c */
void bstore_device_open(State *state);
void bstore_device_close(State *state);

/* NULL once the cell is given up. */
Device *bstore_usable_device(bstore_state *state);

/* These bracket what is timed. After the end, the device is idle. */
void bstore_device_begin(State *state);
void bstore_device_end(State *state);

/* Adds the device's own time between the two, which is read once the clock has stopped. */
void bstore_device_account(State *state);

void bstore_device_read_clocks(State *state);
void bstore_device_evict_cache(State *state);

/* The loop is over, and the benchmark may destroy the queue that it lent. */
void bstore_device_end_loop(State *state);

/* kernels.c */
void bstore_release_kernels(State *state);

#pragma GCC visibility pop

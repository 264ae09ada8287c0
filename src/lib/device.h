/* Private to libbstore: the device that a cell runs on. */
#pragma once

#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct KernelModule KernelModule;

struct CellDevice {
    const Runtime *runtime;
    bool is_open;
    OpenedDevice opened;
    bool has_known_queue; /* the library itself has given it work */
    bstore_waiter *waiter;
    void *waiter_data;
    bool is_timing; /* a start mark awaits its end */

    bstore_buffer *buffers;
    bstore_kernel *kernels;
    KernelModule *modules;
    size_t allocated_bytes;
    void *eviction_buffer; /* the buffer that is overwritten for a cold cache */
};

/* device.c */
void bstore_device_open(CellState *cell);
void bstore_device_close(CellState *cell);

/* NULL once the cell is given up. */
CellDevice *bstore_usable_device(bstore_state *state);

/* These bracket what is timed. After the end, the device is idle. */
void bstore_device_start_timing(CellState *cell);
void bstore_device_stop_timing(CellState *cell);

/* Adds the device's own time between the two, which is read once the clock has stopped. */
void bstore_device_add_elapsed(CellState *cell);

void bstore_device_read_clocks(CellState *cell);
void bstore_device_evict_cache(CellState *cell);

/* The loop is over, and the benchmark may destroy the queue that it lent. */
void bstore_device_end_loop(CellState *cell);

/* kernels.c */
void bstore_free_buffers_and_kernels(CellState *cell);

#pragma GCC visibility pop

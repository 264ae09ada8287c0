/* The device that a cell runs on: choosing and opening it, waiting for it, and reading its timer
 * and its clock rates. The CPU counts as a device that never needs waiting for.
 *
 * An error fails the cell. Once a cell is skipped or failed, the functions that would give the
 * device work do nothing. */
#pragma once

#include "lib/cell.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

typedef struct KernelModule KernelModule; /* defined in kernels.c */

struct CellDevice {
    const Runtime *runtime; /* NULL if the cell was skipped or failed before one was chosen */
    bool is_open;           /* the runtime's close() is due; never true of the CPU */
    OpenedDevice opened;
    bool has_known_queue;  /* the benchmark named its queue, or uses the library's own */
    bstore_waiter *waiter; /* from bstore_wait_with() */
    void *waiter_data;
    bool is_timing;        /* a begin timestamp was recorded and has not been read yet */
    void *eviction_buffer; /* overwritten to empty the cache; allocated on first use */

    /* Linked lists that kernels.c keeps. */
    bstore_buffer *buffers;
    bstore_kernel *kernels;
    KernelModule *modules;
    size_t allocated_bytes; /* the total size of `buffers` */
};

/* Sets `cell->device` and opens the device that the BSTORE_DEVICE variables name. Skips or fails
 * the cell if it cannot run there. In every case, call bstore_device_close() afterwards. */
void bstore_device_open(CellState *cell);

/* Waits for the work that the benchmark left running when it returned. */
void bstore_device_drain(CellState *cell);

/* Closes the device and frees `cell->device`. */
void bstore_device_close(CellState *cell);

/* Returns the cell's device, or NULL if the cell is skipped or failed. Ends the program if the cell
 * is only being described, since it has no device then. */
CellDevice *bstore_usable_device(bstore_state *state);

/* Records a begin timestamp on the device, if the device can time the benchmark's work. */
void bstore_device_start_timing(CellState *cell);

/* Records the matching end timestamp, if one is due, and waits until the device is idle. */
void bstore_device_stop_timing(CellState *cell);

/* Adds the time between the two timestamps to `cell->device_seconds`. It is a separate step so that
 * the host's timer can be stopped first. */
void bstore_device_add_elapsed(CellState *cell);

/* Updates `cell->clocks`, if the back end can read clock rates. */
void bstore_device_read_clocks(CellState *cell);

/* Overwrites the device's last-level cache. Skips the cell if the cache's size is unknown. */
void bstore_device_evict_cache(CellState *cell);

/* Forgets any error of the set-up's own calls, which the benchmark may have dealt with. */
void bstore_device_begin_loop(CellState *cell);

/* Forgets the benchmark's queue and waiter, which it may destroy once its loop is over, and sets
 * `cell->had_no_queue`. */
void bstore_device_end_loop(CellState *cell);

#pragma GCC visibility pop

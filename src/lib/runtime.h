/* The interface that each back end implements, in a file runtime_NAME.c. backends.c lists the back
 * ends, and driver.h has helpers for writing one.
 *
 * A process has one device open at a time, so a back end keeps its handles in static variables. */
#pragma once

#include "lib/cell.h"

enum { MAX_KERNEL_BUFFERS = 8, GROUP_THREADS = 256, UUID_TEXT_SIZE = 40 };

/* What a back end knows about one of its devices. Whatever is unknown is empty, NULL or 0. */
typedef struct {
    char name[256];
    char driver[256];          /* the driver's version */
    char uuid[UUID_TEXT_SIZE]; /* in hexadecimal digits, as its vendor's tools write it */
    char pci[20];              /* domain:bus:device.function */
    char ordinal[24];          /* what the back end's own selection variable calls it */
    const char *type;          /* "cpu", "gpu" or "accelerator" */
    double memory_bytes, largest_buffer_bytes;
    bool fp64;
    bool is_outside_sycl; /* SYCL programs cannot see this device */
    bool is_partition;    /* it is part of a card, whose other parts this process cannot list */
    double max_core_hz, max_memory_hz, power_limit_watts;
    double compute_units; /* its cores or multiprocessors, as its vendor counts them */
    double busy_pct;      /* the share of recent time in which any process was running a kernel */
    const char *ecc;      /* "on" or "off" */
} DeviceInfo;

/* A growing array. It starts as {0}, and its owner frees `items`. */
typedef struct {
    DeviceInfo *items;
    size_t count;
} DeviceInfoList;

/* What a back end tells about the device that it has opened. */
typedef struct {
    void *handle;       /* what bstore_device_handle() returns */
    size_t cache_bytes; /* the size of the last-level cache, or 0 if unknown */
    bool waits_for_all; /* wait() also covers queues that the library was not told about */
} OpenedDevice;

/* The arguments of one kernel launch. The kernel and the buffers are the back end's handles. */
typedef struct {
    void *kernel;
    unsigned groups; /* each of GROUP_THREADS threads */
    int64_t n;
    void *buffers[MAX_KERNEL_BUFFERS];
    unsigned buffer_count;
} KernelLaunch;

#define REFUSED_CALL "a launch or another call in the timed loop failed"

typedef enum { TIMESTAMP_BEGIN, TIMESTAMP_END } Timestamp;

/* The operations of a back end. They report an error by calling bstore_fail() on the cell, and
 * those that create something then return NULL. `free_kernel`, `take_last_error` and `read_clocks`
 * are optional. Only the CPU, which has no driver, leaves out any of the others. */
typedef struct {
    const char *name;

    /* Loads the driver and appends its devices to `found`. */
    void (*list_devices)(CellState *cell, DeviceInfoList *found);
    /* Opens the device that list_devices() put at `index`, with the `info` that it gave. */
    OpenedDevice (*open)(CellState *cell, size_t index, const DeviceInfo *info);
    /* Releases whatever open() created. It is called even if open() failed halfway. */
    void (*close)(void);

    void *(*alloc_buffer)(CellState *cell, size_t bytes);
    void (*free_buffer)(void *buffer);
    /* These two return when the copy is complete. The caller has checked the range. */
    void (*upload)(CellState *cell, void *buffer, size_t offset, const void *from, size_t bytes);
    void (*download)(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes);
    /* Writes to the whole buffer, to push other data out of the cache. It need not wait. */
    void (*overwrite)(CellState *cell, void *buffer, size_t bytes);

    /* Compiles or loads the code given to bstore_load_kernel(). A module that is returned is
     * unloaded later, even if the cell has failed. */
    void *(*load_module)(CellState *cell, const void *code, size_t size);
    void (*unload_module)(void *module);
    void *(*find_kernel)(CellState *cell, void *module, const char *name);
    void (*free_kernel)(void *kernel);
    /* Starts a kernel on the library's own queue, and does not wait for it. */
    void (*launch)(CellState *cell, const KernelLaunch *launch);

    /* Remembers the benchmark's own queue, to wait for it and time it. NULL forgets the queue. */
    void (*use_queue)(CellState *cell, void *queue);
    /* Returns when the library's queue and the benchmark's are both idle. */
    void (*wait)(CellState *cell);
    /* Fails the cell with REFUSED_CALL if a call that the benchmark made itself, such as a launch,
     * has left an error that it did not look at. With a cell of NULL, it only forgets the error. */
    void (*take_last_error)(CellState *cell);
    /* Has the device record its time. Returns false if the queue in use cannot be timed. */
    bool (*record_timestamp)(CellState *cell, Timestamp which);
    /* Returns the time between the two timestamps. It is called when the device is idle. */
    double (*elapsed_seconds)(CellState *cell);
    /* Updates the clock rates and adds any reasons for throttling. It never fails the cell. */
    void (*read_clocks)(DeviceClocks *clocks);
} Runtime;

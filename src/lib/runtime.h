/* Private to libbstore: what each back end provides. A process has one device open at a time, so a
 * back end keeps its handles to itself. A function that fails says so with bstore_fail(). */
#pragma once

#include "lib/internal.h"

#pragma GCC visibility push(hidden)

enum { MAX_KERNEL_BUFFERS = 8, GROUP_THREADS = 256, UUID_BYTES = 16 };

/* What is unknown stays empty or 0. */
typedef struct {
    char name[256], driver[256];
    char uuid[40];    /* 8-4-4-4-12 digits */
    char pci[20];     /* domain:bus:device.function */
    char ordinal[24]; /* how the back end's own variable names it */
    const char *type; /* "cpu", "gpu" or "accelerator" */
    double memory_bytes, largest_buffer_bytes;
    bool fp64;
    bool is_outside_sycl;
    bool is_partition; /* of a card, whose other parts this process cannot list */
    double max_core_hz, max_memory_hz, power_limit_watts;
    double busy_pct; /* of the last moments, during which some process ran a kernel */
    const char *ecc;
} DeviceInfo;

typedef struct {
    DeviceInfo *items;
    size_t count;
} DeviceInfoList;

typedef struct {
    void *handle;       /* for bstore_device_handle() */
    size_t cache_bytes; /* of its last level */
    bool waits_for_all; /* waiting covers queues that the library was not told of */
} OpenedDevice;

typedef struct {
    void *kernel;
    unsigned groups; /* of GROUP_THREADS */
    int64_t n;
    void *buffers[MAX_KERNEL_BUFFERS]; /* their handles */
    unsigned buffer_count;
} KernelLaunch;

typedef enum { TIMESTAMP_BEGIN, TIMESTAMP_END } Timestamp;

/* Only the CPU leaves any of these out, apart from `read_clocks`. */
typedef struct {
    const char *name;
    void (*list_devices)(CellState *cell, DeviceInfoList *found);
    OpenedDevice (*open)(CellState *cell, size_t index, const DeviceInfo *info); /* after `list` */
    void (*close)(void);

    void *(*alloc_buffer)(CellState *cell, size_t bytes);
    void (*free_buffer)(void *buffer);
    void (*upload)(CellState *cell, void *buffer, size_t offset, const void *from, size_t bytes);
    void (*download)(CellState *cell, void *to, void *buffer, size_t offset, size_t bytes);
    void (*overwrite)(CellState *cell, void *buffer, size_t bytes);

    void *(*load_module)(CellState *cell, const void *code, size_t size);
    void (*unload_module)(void *module);
    void *(*find_kernel)(CellState *cell, void *module, const char *name);
    void (*free_kernel)(void *kernel);
    void (*launch)(CellState *cell, const KernelLaunch *launch);

    void (*use_queue)(CellState *cell, void *queue); /* NULL to forget it */
    void (*wait)(CellState *cell);
    bool (*record_timestamp)(CellState *cell,
                             Timestamp which);  /* false when the queue in use cannot be timed */
    double (*elapsed_seconds)(CellState *cell); /* between the marks, once the device is idle */
    void (*read_clocks)(DeviceClocks *clocks);
} Runtime;

extern const Runtime bstore_cpu_runtime, bstore_cuda_runtime, bstore_level_zero_runtime,
    bstore_opencl_runtime;

/* runtime.c: the table, and help for its rows. */

/* By the start of `device`, up to any colon. NULL fails the cell. */
const Runtime *bstore_find_runtime(CellState *cell, const char *device);

/* Opens a library, and fills `functions`, a struct of pointers, from its `names` with a space after
 * each. A name that starts with "?" may be missing. */
bool bstore_load_library(CellState *cell, const char *file, const char *names, void *functions);

/* For lists of the form X(name) or X(name, parameters). */
#define SYMBOL_NAME(name, ...) #name " "
#define SYMBOL_FIELD(name) __typeof__(name) *(name);

DeviceInfo *bstore_add_device_info(DeviceInfoList *list);
void bstore_format_uuid(char text[40], const unsigned char bytes[UUID_BYTES]);

/* A driver's bits for a reason. A list of them ends with an empty row. */
typedef struct {
    unsigned long long bits;
    ThrottleReason reason;
} ThrottleBits;

void bstore_record_throttling(DeviceClocks *clocks, unsigned long long bits,
                              const ThrottleBits *reasons);

typedef struct {
    long long code;
    const char *name;
} ErrorName;

#define ERROR_NAME(code)                                                                           \
    { (code), #code }

/* Fails the cell unless `code` is 0. `names` ends with an empty row. */
bool bstore_call_succeeded(CellState *cell, const char *call, long long code,
                           const ErrorName *names);

#pragma GCC visibility pop

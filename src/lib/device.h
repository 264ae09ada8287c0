/* Private to libbstore: the device that a cell runs on, and the table that each back end fills. */
#pragma once

#include "lib/internal.h"

#pragma GCC visibility push(hidden)

enum { MOST_KERNEL_BUFFERS = 8 };

struct bstore_buffer {
    bstore_buffer *next;
    void *handle;
    size_t size;
};

struct bstore_kernel {
    bstore_kernel *next;
    bstore_host_function *function;
};

typedef struct {
    const bstore_kernel *kernel;
    int64_t threads, n;
    void *buffers[MOST_KERNEL_BUFFERS]; /* their handles */
    unsigned buffer_count;
} Launch;

/* A function that fails says so with bstore_fail(). */
typedef struct {
    const char *name;
    void *(*alloc)(State *state, size_t bytes);
    void (*release)(State *state, void *buffer);
    void (*upload)(State *state, void *buffer, size_t offset, const void *from, size_t bytes);
    void (*download)(State *state, void *to, void *buffer, size_t offset, size_t bytes);
    void (*launch)(State *state, const Launch *launch);
} Runtime;

extern const Runtime bstore_cpu_runtime;

struct Device {
    const Runtime *runtime;
    bstore_buffer *buffers;
    bstore_kernel *kernels;
};

void bstore_device_open(State *state);
void bstore_device_close(State *state);

#pragma GCC visibility pop

/* The host as a device: buffers are plain memory, and kernels are functions. */
#include "lib/device.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

static void *alloc(State *state, size_t bytes) {
    void *memory = NULL;
    int error = posix_memalign(&memory, ALIGNMENT, bytes);
    if (error)
        bstore_fail(&state->shared, "cannot allocate %zu bytes: %s", bytes, strerror(error));
    return memory;
}

static void release(State *state, void *buffer) {
    (void)state;
    free(buffer);
}

static void upload(State *state, void *buffer, size_t offset, const void *from, size_t bytes) {
    (void)state;
    memcpy((char *)buffer + offset, from, bytes);
}

static void download(State *state, void *to, void *buffer, size_t offset, size_t bytes) {
    (void)state;
    memcpy(to, (char *)buffer + offset, bytes);
}

static void launch(State *state, const Launch *call) {
    (void)state;
    call->kernel->function(call->n, call->buffers);
}

const Runtime bstore_cpu_runtime = {
    .name = "cpu",
    .alloc = alloc,
    .release = release,
    .upload = upload,
    .download = download,
    .launch = launch,
};

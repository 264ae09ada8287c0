/* Buffers and kernels, the same on every back end. */
#include "lib/device.h"

#include <stdlib.h>

void bstore_device_open(State *state) {
    state->device = bstore_grow(NULL, 0, sizeof(Device));
    state->device->runtime = &bstore_cpu_runtime;
}

void bstore_device_close(State *state) {
    Device *device = state->device;
    for (bstore_buffer *buffer = NULL; (buffer = device->buffers); free(buffer)) {
        device->buffers = buffer->next;
        device->runtime->release(state, buffer->handle);
    }
    for (bstore_kernel *kernel = NULL; (kernel = device->kernels); free(kernel))
        device->kernels = kernel->next;
    free(device);
    state->device = NULL;
}

/* NULL once the cell is given up. */
static Device *usable_device(bstore_state *state) {
    if (!state_of(state)->device)
        bstore_die(
            "a cell has no device while it is described; use it in the benchmark's function");
    return given_up(state_of(state)) ? NULL : state_of(state)->device;
}

bstore_buffer *bstore_alloc(bstore_state *state, size_t bytes) {
    Device *device = usable_device(state);
    void *handle = device ? device->runtime->alloc(state_of(state), bytes ? bytes : 1) : NULL;
    if (!handle)
        return NULL;
    bstore_buffer *buffer = bstore_grow(NULL, 0, sizeof *buffer);
    *buffer = (bstore_buffer){device->buffers, handle, bytes};
    return device->buffers = buffer;
}

static bool may_copy(bstore_state *state, const bstore_buffer *buffer, size_t offset,
                     size_t bytes) {
    if (!usable_device(state))
        return false;
    if (offset > buffer->size || bytes > buffer->size - offset)
        bstore_fail(state, "a copy of %zu bytes at offset %zu does not fit a buffer of %zu", bytes,
                    offset, buffer->size);
    return !given_up(state_of(state)) && bytes > 0;
}

void bstore_upload(bstore_state *shared, bstore_buffer *to, size_t offset, const void *from,
                   size_t bytes) {
    State *state = state_of(shared);
    if (may_copy(shared, to, offset, bytes))
        state->device->runtime->upload(state, to->handle, offset, from, bytes);
}

void bstore_download(bstore_state *shared, void *to, const bstore_buffer *from, size_t offset,
                     size_t bytes) {
    State *state = state_of(shared);
    if (may_copy(shared, from, offset, bytes))
        state->device->runtime->download(state, to, from->handle, offset, bytes);
}

bstore_kernel *bstore_host_kernel(bstore_state *state, bstore_host_function *function) {
    Device *device = usable_device(state);
    if (!device)
        return NULL;
    bstore_kernel *kernel = bstore_grow(NULL, 0, sizeof *kernel);
    *kernel = (bstore_kernel){device->kernels, function};
    return device->kernels = kernel;
}

void bstore_launch_with(bstore_state *state, bstore_kernel *kernel, int64_t threads, int64_t n,
                        ...) {
    Device *device = usable_device(state);
    if (!device)
        return;
    Launch launch = {kernel, threads, n};
    va_list buffers;
    va_start(buffers, n);
    for (const bstore_buffer *buffer = NULL; (buffer = va_arg(buffers, bstore_buffer *));) {
        if (launch.buffer_count == MOST_KERNEL_BUFFERS)
            bstore_die("bstore_launch() takes at most %d buffers", MOST_KERNEL_BUFFERS);
        launch.buffers[launch.buffer_count++] = buffer->handle;
    }
    va_end(buffers);
    device->runtime->launch(state_of(state), &launch);
}

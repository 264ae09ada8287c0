/* Buffers and kernels, the same on every back end. */
#include "lib/device.h"

#include <stdlib.h>

/* A kernel strides over what more threads would have taken. */
enum { MOST_GROUPS = 1 << 22 };

struct bstore_buffer {
    bstore_buffer *next;
    void *handle;
    size_t size;
};

struct bstore_kernel {
    bstore_kernel *next;
    void *handle;
};

struct Module {
    Module *next;
    const void *code;
    void *handle;
};

static void release_first(Device *device, bstore_buffer **link) {
    bstore_buffer *buffer = *link;
    *link = buffer->next;
    device->runtime->release(buffer->handle);
    device->allocated -= buffer->size;
    free(buffer);
}

void bstore_release_kernels(State *state) {
    Device *device = state->device;
    while (device->buffers)
        release_first(device, &device->buffers);
    for (bstore_kernel *kernel = NULL; (kernel = device->kernels); free(kernel)) {
        device->kernels = kernel->next;
        if (device->runtime->forget)
            device->runtime->forget(kernel->handle);
    }
    for (Module *module = NULL; (module = device->modules); free(module)) {
        device->modules = module->next;
        device->runtime->unload(module->handle);
    }
}

bstore_buffer *bstore_alloc(bstore_state *shared, size_t bytes) {
    State *state = state_of(shared);
    Device *device = bstore_usable_device(shared);
    void *handle = device ? device->runtime->alloc(state, bytes ? bytes : 1) : NULL;
    if (!handle)
        return NULL;
    device->is_used = true;
    device->allocated += bytes;
    if (device->allocated > state->peak_device_bytes)
        state->peak_device_bytes = device->allocated;
    bstore_buffer *buffer = bstore_grow(NULL, 0, sizeof *buffer);
    *buffer = (bstore_buffer){device->buffers, handle, bytes};
    return device->buffers = buffer;
}

void bstore_free(bstore_state *state, bstore_buffer *buffer) {
    bstore_wait(state);
    Device *device = bstore_usable_device(state);
    for (bstore_buffer **link = device ? &device->buffers : NULL; link && *link;
         link = &(*link)->next) {
        if (*link == buffer) {
            release_first(device, link);
            return;
        }
    }
}

static bool may_copy(bstore_state *state, const bstore_buffer *buffer, size_t offset,
                     size_t bytes) {
    if (!bstore_usable_device(state))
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

static bstore_kernel *add_kernel(Device *device, void *handle) {
    if (!handle)
        return NULL;
    device->is_used = true;
    bstore_kernel *kernel = bstore_grow(NULL, 0, sizeof *kernel);
    *kernel = (bstore_kernel){device->kernels, handle};
    return device->kernels = kernel;
}

bstore_kernel *bstore_host_kernel(bstore_state *state, bstore_host_function *function) {
    Device *device = bstore_usable_device(state);
    if (device && function && !device->runtime->load)
        return add_kernel(device, (void *)function);
    bstore_fail(state, "bstore_host_kernel() needs a function, and a cell that runs on the CPU");
    return NULL;
}

static void *find_module(State *state, const void *code, size_t size) {
    Device *device = state->device;
    for (const Module *module = device->modules; module; module = module->next)
        if (module->code == code)
            return module->handle;
    void *handle = device->runtime->load(state, code, size);
    if (handle) {
        Module *module = bstore_grow(NULL, 0, sizeof *module);
        *module = (Module){device->modules, code, handle};
        device->modules = module;
    }
    return handle;
}

bstore_kernel *bstore_load_kernel(bstore_state *state, const char *name, const void *code,
                                  size_t size) {
    Device *device = bstore_usable_device(state);
    if (!device || !device->runtime->load) {
        bstore_fail(state, "the CPU loads no kernels; use bstore_host_kernel() there");
        return NULL;
    }
    void *module = find_module(state_of(state), code, size);
    if (!module || given_up(state_of(state)))
        return NULL;
    return add_kernel(device, device->runtime->find(state_of(state), module, name));
}

void bstore_launch_with(bstore_state *state, bstore_kernel *kernel, int64_t threads, int64_t n,
                        ...) {
    Device *device = bstore_usable_device(state);
    if (!device)
        return;
    int64_t groups = threads > 0 ? (threads - 1) / GROUP_THREADS + 1 : 1;
    Launch launch = {kernel->handle, groups < MOST_GROUPS ? (unsigned)groups : MOST_GROUPS, n};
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

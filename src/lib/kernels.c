#include "lib/kernels.h"

#include "lib/device.h"
#include "lib/util.h"

#include <stdlib.h>

/* A larger launch is cut to this many groups. Kernels stride by the size of the grid, so they still
 * cover every item. */
enum { MAX_GROUPS = 1 << 22 };

struct bstore_buffer {
    bstore_buffer *next;
    void *handle;
    size_t size;
};

struct bstore_kernel {
    bstore_kernel *next;
    void *handle;
};

/* Code that has been loaded onto the device. Kernels with the same `code` pointer share it. */
struct KernelModule {
    KernelModule *next;
    const void *code;
    void *handle;
};

/* Removes the buffer that `link` points to from the device's list, and frees it. */
static void unlink_and_free(CellDevice *device, bstore_buffer **link) {
    bstore_buffer *buffer = *link;
    *link = buffer->next;
    device->runtime->free_buffer(buffer->handle);
    device->allocated_bytes -= buffer->size;
    free(buffer);
}

void bstore_free_buffers_and_kernels(CellState *cell) {
    CellDevice *device = cell->device;
    while (device->buffers)
        unlink_and_free(device, &device->buffers);
    while (device->kernels) {
        bstore_kernel *kernel = device->kernels;
        device->kernels = kernel->next;
        if (device->runtime->free_kernel)
            device->runtime->free_kernel(kernel->handle);
        free(kernel);
    }
    while (device->modules) {
        KernelModule *module = device->modules;
        device->modules = module->next;
        device->runtime->unload_module(module->handle);
        free(module);
    }
}

bstore_buffer *bstore_alloc(bstore_state *state, size_t bytes) {
    CellState *cell = cell_of(state);
    CellDevice *device = bstore_usable_device(state);
    if (!device)
        return NULL;
    /* Drivers refuse to allocate nothing. */
    void *handle = device->runtime->alloc_buffer(cell, bytes ? bytes : 1);
    if (!handle)
        return NULL;
    device->has_known_queue = true;
    device->allocated_bytes += bytes;
    if (device->allocated_bytes > cell->peak_device_bytes)
        cell->peak_device_bytes = device->allocated_bytes;
    bstore_buffer *buffer = bstore_new(sizeof *buffer);
    *buffer = (bstore_buffer){.next = device->buffers, .handle = handle, .size = bytes};
    device->buffers = buffer;
    return buffer;
}

void bstore_free(bstore_state *state, bstore_buffer *buffer) {
    bstore_wait(state);
    CellDevice *device = bstore_usable_device(state);
    if (!device)
        return;
    for (bstore_buffer **link = &device->buffers; *link; link = &(*link)->next) {
        if (*link == buffer) {
            unlink_and_free(device, link);
            return;
        }
    }
}

/* Returns whether there is anything to copy. Fails the cell if the range is outside the buffer. */
static bool check_copy(bstore_state *state, const bstore_buffer *buffer, size_t offset,
                       size_t bytes) {
    if (!bstore_usable_device(state))
        return false;
    if (offset > buffer->size || bytes > buffer->size - offset)
        bstore_fail(state, "a copy of %zu bytes at offset %zu does not fit a buffer of %zu", bytes,
                    offset, buffer->size);
    return !is_skipped_or_failed(cell_of(state)) && bytes > 0;
}

void bstore_upload(bstore_state *state, bstore_buffer *to, size_t offset, const void *from,
                   size_t bytes) {
    CellState *cell = cell_of(state);
    if (check_copy(state, to, offset, bytes))
        cell->device->runtime->upload(cell, to->handle, offset, from, bytes);
}

void bstore_download(bstore_state *state, void *to, const bstore_buffer *from, size_t offset,
                     size_t bytes) {
    CellState *cell = cell_of(state);
    if (check_copy(state, from, offset, bytes))
        cell->device->runtime->download(cell, to, from->handle, offset, bytes);
}

/* Wraps the runtime's handle in a kernel that the device owns. Returns NULL if `handle` is NULL. */
static bstore_kernel *add_kernel(CellDevice *device, void *handle) {
    if (!handle)
        return NULL;
    device->has_known_queue = true;
    bstore_kernel *kernel = bstore_new(sizeof *kernel);
    *kernel = (bstore_kernel){.next = device->kernels, .handle = handle};
    device->kernels = kernel;
    return kernel;
}

bstore_kernel *bstore_host_kernel(bstore_state *state, bstore_host_function *function) {
    CellDevice *device = bstore_usable_device(state);
    if (device && function && !device->runtime->load_module)
        return add_kernel(device, (void *)function);
    bstore_fail(state, "bstore_host_kernel() needs a function, and a cell that runs on the CPU");
    return NULL;
}

static void *find_or_load_module(CellState *cell, const void *code, size_t size) {
    CellDevice *device = cell->device;
    for (const KernelModule *module = device->modules; module; module = module->next)
        if (module->code == code)
            return module->handle;
    void *handle = device->runtime->load_module(cell, code, size);
    if (handle) {
        KernelModule *module = bstore_new(sizeof *module);
        *module = (KernelModule){.next = device->modules, .code = code, .handle = handle};
        device->modules = module;
    }
    return handle;
}

bstore_kernel *bstore_load_kernel(bstore_state *state, const char *name, const void *code,
                                  size_t size) {
    CellDevice *device = bstore_usable_device(state);
    if (!device || !device->runtime->load_module) {
        bstore_fail(state, "the CPU loads no kernels; use bstore_host_kernel() there");
        return NULL;
    }
    void *module = find_or_load_module(cell_of(state), code, size);
    if (!module || is_skipped_or_failed(cell_of(state)))
        return NULL;
    return add_kernel(device, device->runtime->find_kernel(cell_of(state), module, name));
}

void bstore_launch_with(bstore_state *state, bstore_kernel *kernel, int64_t threads, int64_t n,
                        ...) {
    CellDevice *device = bstore_usable_device(state);
    if (!device)
        return;
    int64_t groups = threads > 0 ? (threads - 1) / GROUP_THREADS + 1 : 1;
    if (groups > MAX_GROUPS)
        groups = MAX_GROUPS;
    KernelLaunch launch = {.kernel = kernel->handle, .groups = (unsigned)groups, .n = n};
    va_list buffers;
    va_start(buffers, n);
    const bstore_buffer *buffer = NULL;
    while ((buffer = va_arg(buffers, bstore_buffer *))) {
        if (launch.buffer_count == MAX_KERNEL_BUFFERS)
            bstore_die("bstore_launch() takes at most %d buffers", MAX_KERNEL_BUFFERS);
        launch.buffers[launch.buffer_count++] = buffer->handle;
    }
    va_end(buffers);
    device->runtime->launch(cell_of(state), &launch);
}

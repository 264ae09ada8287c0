/* The CPU back end: buffers are plain memory, and kernels are C functions. */
#include "lib/runtime.h"
#include "lib/util.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_BYTES = 64 };

static OpenedDevice open_host(UNUSED CellState *cell, UNUSED size_t index,
                              UNUSED const DeviceInfo *info) {
    long bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    if (bytes <= 0)
        bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return (OpenedDevice){.cache_bytes = bytes > 0 ? (size_t)bytes : 0};
}

static void *alloc_buffer(CellState *cell, size_t bytes) {
    void *memory = NULL;
    int error = posix_memalign(&memory, LINE_BYTES, bytes);
    if (error)
        bstore_fail(&cell->base, "cannot allocate %zu bytes: %s", bytes, strerror(error));
    return memory;
}

static void upload(UNUSED CellState *cell, void *buffer, size_t offset, const void *from,
                   size_t bytes) {
    memcpy((char *)buffer + offset, from, bytes);
}

static void download(UNUSED CellState *cell, void *to, void *buffer, size_t offset, size_t bytes) {
    memcpy(to, (char *)buffer + offset, bytes);
}

/* Writes one byte of each cache line. memset() would bypass the cache for a large block. */
static void overwrite(UNUSED CellState *cell, void *buffer, size_t bytes) {
    for (size_t i = 0; i < bytes; i += LINE_BYTES)
        ((volatile char *)buffer)[i] = 0;
}

static void launch(UNUSED CellState *cell, const KernelLaunch *call) {
    bstore_host_function *function = (bstore_host_function *)call->kernel;
    function(call->n, call->buffers);
}

HIDDEN const Runtime bstore_cpu_runtime = {
    .name = "cpu",
    .open = open_host,
    .alloc_buffer = alloc_buffer,
    .free_buffer = free,
    .upload = upload,
    .download = download,
    .overwrite = overwrite,
    .launch = launch,
};

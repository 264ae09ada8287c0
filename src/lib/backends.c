#include "lib/backends.h"

#include "lib/util.h"

#include <string.h>

/* configure defines these only when it finds the back end's headers. */
#ifndef HAVE_LEVEL_ZERO
#define HAVE_LEVEL_ZERO 0
#endif
#ifndef HAVE_OPENCL
#define HAVE_OPENCL 0
#endif

/* Each row has a back end's name, the Runtime that its file defines, and whether that is built. */
#define FOR_EACH_BACKEND(X)                                                                        \
    X("cpu", bstore_cpu_runtime, true)                                                             \
    X("cuda", bstore_cuda_runtime, true)                                                           \
    X("hip", bstore_hip_runtime, true)                                                             \
    X("level_zero", bstore_level_zero_runtime, HAVE_LEVEL_ZERO)                                    \
    X("opencl", bstore_opencl_runtime, HAVE_OPENCL)

#define DECLARE_RUNTIME(backend, symbol, is_built) extern HIDDEN const Runtime symbol;
FOR_EACH_BACKEND(DECLARE_RUNTIME)

#define BACKEND_ROW(backend, symbol, is_built)                                                     \
    {.name = (backend), .runtime = (is_built) ? &(symbol) : NULL},
static const struct {
    const char *name;
    const Runtime *runtime;
} BACKENDS[] = {FOR_EACH_BACKEND(BACKEND_ROW)};

const Runtime *bstore_find_runtime(CellState *cell, const char *device) {
    size_t length = strcspn(device, ":");
    for (size_t i = 0; i < sizeof BACKENDS / sizeof *BACKENDS; i++) {
        if (strlen(BACKENDS[i].name) != length || strncmp(BACKENDS[i].name, device, length) != 0)
            continue;
        if (!BACKENDS[i].runtime)
            bstore_fail(&cell->base,
                        "bstore was built without the headers of %s; install them, "
                        "and build it again",
                        BACKENDS[i].name);
        return BACKENDS[i].runtime;
    }
    bstore_fail(&cell->base, "there is no back end for the device \"%s\"", device);
    return NULL;
}

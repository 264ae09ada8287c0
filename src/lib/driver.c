#include "lib/runtime.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const Runtime *runtime; /* NULL when its headers were missing */
} RUNTIMES[] = {
    {"cpu", &bstore_cpu_runtime},
    {"cuda", &bstore_cuda_runtime},
#if HAVE_LEVEL_ZERO
    {"level_zero", &bstore_level_zero_runtime},
#else
    {"level_zero"},
#endif
#if HAVE_OPENCL
    {"opencl", &bstore_opencl_runtime},
#else
    {"opencl"},
#endif
};

const Runtime *bstore_find_runtime(CellState *cell, const char *device) {
    size_t length = strcspn(device, ":");
    for (size_t i = 0; i < sizeof RUNTIMES / sizeof *RUNTIMES; i++) {
        if (strlen(RUNTIMES[i].name) != length || strncmp(RUNTIMES[i].name, device, length) != 0)
            continue;
        if (!RUNTIMES[i].runtime)
            bstore_fail(&cell->base,
                        "bstore was built without the headers of %s; install them, "
                        "and build it again",
                        RUNTIMES[i].name);
        return RUNTIMES[i].runtime;
    }
    bstore_fail(&cell->base, "there is no back end for the device \"%s\"", device);
    return NULL;
}

/* The library is never closed: drivers leave threads and exit handlers behind. */
bool bstore_load_library(CellState *cell, const char *file, const char *names, void *functions) {
    void *library = dlopen(file, RTLD_NOW);
    if (!library) {
        bstore_fail(&cell->base, "%s", dlerror());
        return false;
    }
    void **function = functions;
    for (const char *at = names; *at; at = strchr(at, ' ') + 1) {
        bool is_optional = *at == '?';
        char *name = bstore_format("%.*s", (int)strcspn(at + is_optional, " "), at + is_optional);
        *function = dlsym(library, name);
        if (!*function++ && !is_optional)
            bstore_fail(&cell->base, "%s has no %s; it is too old", file, name);
        free(name);
    }
    return !is_skipped_or_failed(cell);
}

DeviceInfo *bstore_add_device_info(DeviceInfoList *list) {
    list->items = bstore_grow(list->items, list->count, sizeof *list->items);
    return &list->items[list->count++];
}

/* Some drivers give zeros for want of a UUID, and those stay empty. */
void bstore_format_uuid(char text[40], const unsigned char bytes[UUID_BYTES]) {
    if (memcmp(bytes, (unsigned char[UUID_BYTES]){0}, UUID_BYTES) == 0)
        return;
    for (int i = 0; i < UUID_BYTES; i++)
        text += sprintf(text, i == 4 || i == 6 || i == 8 || i == 10 ? "-%02x" : "%02x", bytes[i]);
}

bool bstore_call_succeeded(CellState *cell, const char *call, long long code,
                           const ErrorName *names) {
    if (code == 0)
        return true;
    while (names->name && names->code != code)
        names++;
    if (names->name)
        bstore_fail(&cell->base, "%s: %s", call, names->name);
    else
        bstore_fail(&cell->base, code < 0 ? "%s: error %lld" : "%s: error %#llx", call, code);
    return false;
}

void bstore_record_throttling(DeviceClocks *clocks, unsigned long long bits,
                              const ThrottleBits *reasons) {
    for (; reasons->bits; reasons++)
        clocks->throttled[reasons->reason] |= (bits & reasons->bits) != 0;
}

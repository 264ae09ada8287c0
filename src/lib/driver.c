#include "lib/driver.h"

#include "lib/util.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A program that is linked to one version of a library must not get a second one beside it. The
 * library is never closed: drivers leave threads and exit handlers behind. */
static void *open_library(CellState *cell, const char *const *files) {
    void *library = NULL;
    for (const char *const *file = files; *file && !library; file++)
        library = dlopen(*file, RTLD_NOW | RTLD_NOLOAD);
    char *reason = NULL;
    for (const char *const *file = files; *file && !library; file++) {
        library = dlopen(*file, RTLD_NOW);
        const char *error = library ? NULL : dlerror();
        /* An error about another file, such as one that this needs, says most. */
        if (error && (!reason || strncmp(error, *file, strlen(*file)) != 0))
            bstore_set_text(&reason, error);
    }
    if (!library)
        bstore_fail(&cell->base, "%s", reason);
    free(reason);
    return library;
}

bool bstore_load_library(CellState *cell, const char *const *files, const char *names,
                         void *functions) {
    void *library = open_library(cell, files);
    if (!library)
        return false;
    void **function = functions;
    for (const char *at = names; *at; at = strchr(at, ' ') + 1) {
        bool is_optional = *at == '?';
        const char *start = is_optional ? at + 1 : at;
        char *name = bstore_format("%.*s", (int)strcspn(start, " "), start);
        *function = dlsym(library, name);
        if (!*function && !is_optional)
            bstore_fail(&cell->base, "the driver's library has no %s; it is too old", name);
        free(name);
        function++;
    }
    return !is_skipped_or_failed(cell);
}

bool bstore_load_optional_library(const char *const *files, const char *names, void *functions) {
    CellState scratch = {0}; /* it only receives the error */
    bool is_loaded = bstore_load_library(&scratch, files, names, functions);
    free(scratch.fail_reason);
    return is_loaded;
}

DeviceInfo *bstore_add_device_info(DeviceInfoList *list) {
    list->items = bstore_grow(list->items, list->count, sizeof *list->items);
    return &list->items[list->count++];
}

void bstore_format_uuid(char text[UUID_TEXT_SIZE], const unsigned char bytes[UUID_BYTES]) {
    static const unsigned char ZEROS[UUID_BYTES] = {0};
    if (memcmp(bytes, ZEROS, UUID_BYTES) == 0)
        return;
    for (int i = 0; i < UUID_BYTES; i++) {
        bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        text += sprintf(text, starts_group ? "-%02x" : "%02x", bytes[i]);
    }
}

bool bstore_call_succeeded(CellState *cell, const char *call, long long code,
                           const ErrorName *names) {
    if (code == 0)
        return true;
    while (names->name && names->code != code)
        names++;
    if (names->name)
        bstore_fail(&cell->base, "%s: %s", call, names->name);
    else /* Level Zero's headers give its codes in hexadecimal, and all of them are large. */
        bstore_fail(&cell->base, code > UINT16_MAX ? "%s: error %#llx" : "%s: error %lld", call,
                    code);
    return false;
}

void bstore_record_throttling(DeviceClocks *clocks, unsigned long long bits,
                              const ThrottleBits *reasons) {
    for (; reasons->bits; reasons++)
        if (bits & reasons->bits)
            clocks->throttled[reasons->reason] = true;
}

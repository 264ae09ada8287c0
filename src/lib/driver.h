/* Helpers for back ends that call a GPU driver: loading its library at run time, so that programs
 * also start on machines without it, and translating its errors, UUIDs and throttling flags. */
#pragma once

#include "lib/cell.h"
#include "lib/runtime.h"

#pragma GCC visibility push(hidden)

enum { UUID_BYTES = 16 };

/* Opens a shared library and looks up its functions. `files` has the names that the library may
 * have, the best first, and then NULL. `names` has a space after each name, and `functions` is a
 * struct with one function pointer for each, in the same order. A name that starts with "?" is
 * optional, and its pointer is NULL if it is missing.
 *
 * Fails the cell if the library or a required function is missing. Returns false if the cell is
 * then skipped or failed. */
bool bstore_load_library(CellState *cell, const char *const *files, const char *names,
                         void *functions);

/* Likewise, for a library that a cell can do without. */
bool bstore_load_optional_library(const char *const *files, const char *names, void *functions);

/* These make the `names` and the fields of `functions` from one list macro, so that the two stay in
 * the same order. SYMBOL_FIELD needs the driver's header for the function's type. */
#define SYMBOL_NAME(name, ...) #name " "
#define SYMBOL_FIELD(name) __typeof__(name) *(name);

/* One row of a driver's table of errors. The table ends with {0}. */
typedef struct {
    long long code;
    const char *name;
} ErrorName;

#define ERROR_NAME(constant)                                                                       \
    { .code = (constant), .name = #constant }

/* Returns true if `code` is 0. Otherwise fails the cell with the name of the `call` and the error's
 * name from `names`, or its number if it is not listed, and returns false. */
bool bstore_call_succeeded(CellState *cell, const char *call, long long code,
                           const ErrorName *names);

/* Appends a zeroed entry to the list and returns it. The pointer is valid until the next append. */
DeviceInfo *bstore_add_device_info(DeviceInfoList *list);

/* Writes a UUID in its usual form. Leaves `text` as it is if all bytes are zero, which is what some
 * drivers give for a device without a UUID. */
void bstore_format_uuid(char text[UUID_TEXT_SIZE], const unsigned char bytes[UUID_BYTES]);

/* The flags by which a driver reports one reason for throttling. A table of them ends with {0}. */
typedef struct {
    unsigned long long bits;
    ThrottleReason reason;
} ThrottleBits;

/* Marks in `clocks` each of the `reasons` that has a flag set in `bits`. Earlier marks stay. */
void bstore_record_throttling(DeviceClocks *clocks, unsigned long long bits,
                              const ThrottleBits *reasons);

#pragma GCC visibility pop

/* A target for each reader that is bstore's own. Beside the sanitizers, each holds that input is
 * either refused with a message, or gives runs that a store and a receipt keep whole. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *target; /* its folder in cases/, and for an importer its format */
    char *text;         /* followed by a NUL */
    gsize size;
} Input;

void fuzz_one(const char *target, const void *bytes, gsize size);

/* Writes a file in this process's scratch folder, and gives its path. */
char *fuzz_write(const char *name, const char *text, gsize size);

/* Lends a store in the same folder. */
Store *fuzz_store(void);

/* Stores the runs, and reads each back from there and from its receipt. */
void fuzz_keep(const WriteBatch *batch);

void fuzz_json(const Input *input);
void fuzz_config(const Input *input);
void fuzz_importer(const Input *input);
void fuzz_baseline(const Input *input);
void fuzz_journal(const Input *input);
void fuzz_worker(const Input *input);
void fuzz_request(const Input *input);
void fuzz_profiler(const Input *input);

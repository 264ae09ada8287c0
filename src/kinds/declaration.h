/* Everything that a benchmark declares, in the config or through its program: the Benchmark that is
 * stored with its results, and what is needed only to plan and run its cells. */
#pragma once

#include "model/benchmark.h"

/* What one cell asks of a device. An amount that was not declared is 0. */
typedef struct {
    double memory;         /* in bytes */
    double largest_buffer; /* in bytes */
    double work;           /* of one call, in the benchmark's unit of work */
    double bytes, flops;   /* of one call: its traffic in the device's memory, and its arithmetic */
    bool needs_fp64;
    bool smoke;
    bool on_host;         /* it runs on the CPU, whichever device is being measured */
    const char *boundary; /* what is timed, interned; NULL where the benchmark's statement holds */
    const char *skip;     /* why no device runs it, interned; or NULL */
} CellRequirements;

typedef struct {
    Benchmark *benchmark;
    CellRequirements *requirements; /* for each cell, as cell_new() numbers them */
    GStrv backends;
    char *work_unit;
    double timeout;       /* in seconds; 0 when none was declared */
    double setup_timeout; /* a longer one for a worker's set-up; 0 when none was declared */
    /* The benchmark chooses its own device, so it runs once, and not on each device. */
    bool runs_once;
    /* It does not say whether it uses a device, so none is hidden from it unless one is chosen. */
    bool is_unpinned;
    bool may_fork; /* its program can be a fork server for it */
    /* Another harness's program declares each cell by itself, with the arguments that run that cell
     * alone. For all other benchmarks this is NULL. */
    GStrv harness_arguments;
} Declaration;

/* Reads a declaration from a JSON object. `more` reads further keys of that object, or is empty.
 * Returns NULL after reporting an error through the reader. */
Declaration *declaration_read(const Reader *reader, const cJSON *object, FieldSet more);
void declaration_free(Declaration *declaration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declaration, declaration_free)

/* Whether the benchmark can run on devices of this back end. */
bool declaration_has_backend(const Declaration *declaration, const char *backend);

/* Reads a list of at least one back end into a GStrv. */
FieldRead read_backends;

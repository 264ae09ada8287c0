/* All that a benchmark declares, from a config or a worker: what is stored, and what the plan
 * needs. */
#pragma once

#include "model/benchmark.h"

/* What one cell asks of a device. An amount that was not declared is 0. */
typedef struct {
    double memory;
    double largest_buffer;
    double work;
    bool needs_fp64;
    bool smoke;
    const char *boundary; /* interned; NULL for the benchmark's */
} CellRequirements;

typedef struct {
    Benchmark *benchmark;
    CellRequirements *requirements; /* for each cell, as cell_new() numbers them */
    GStrv backends;
    GStrv selection; /* for a cell of another harness: the arguments that run it alone */
    char *work_unit;
    double timeout;       /* 0 when none was declared */
    double setup_timeout; /* the same, for a worker's set-up where that may take longer */
    bool runs_once;       /* on one device of any back end, since it does not know which it uses */
} Declaration;

/* `more` reads further keys of the same object, or is empty. */
Declaration *declaration_read(const Reader *reader, const cJSON *object, FieldSet more);
void declaration_free(Declaration *declaration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declaration, declaration_free)

FieldRead read_backends; /* GStrv */

/* One element of the config's list "benchmarks", and the readers of keys that several kinds of
 * benchmark have in common. */
#pragma once

#include "kinds/declaration.h"

/* kinds/kind.h defines it. */
typedef struct BenchmarkKind BenchmarkKind;

/* A member that the entry's kind has no key for is NULL or 0. Texts may hold placeholders. */
typedef struct {
    const BenchmarkKind *kind;
    int line;                 /* in the config */
    GStrv arguments;          /* the value of the key that names the kind: what to run */
    char *python;             /* the interpreter for a Python suite, or NULL for the default */
    GStrv check;              /* a command that checks the output */
    GStrv inputs;             /* files whose hashes are recorded */
    GStrv backends;           /* for a program that cannot declare its own */
    char *results;            /* where a harness leaves them, or NULL for its standard output */
    char *format;             /* of those, or NULL to recognise it */
    double timeout;           /* in seconds, for the benchmarks that declare none */
    Declaration *declaration; /* where the config declares the benchmark, and not its program */
} BenchmarkEntry;

void benchmark_entry_free(BenchmarkEntry *entry);

/* Returns the entry's timeout in seconds, or the default. */
double benchmark_entry_timeout(const BenchmarkEntry *entry);

/* Reads a list of a program and its arguments into a GStrv. */
FieldRead read_argv;

/* Reads such a list, or a single text. That text is a path, and so is not looked for on PATH. */
FieldRead read_program;

/* Reads an entry whose program declares its own benchmarks. It may have "inputs" and "timeout",
 * besides the kind's own `fields`. */
bool read_program_entry(const Reader *reader, const cJSON *object, const Field *fields,
                        BenchmarkEntry *entry);

/* A kind of benchmark: a command, a libbstore program, a Python suite, or the program of another
 * harness. Everything that differs between the kinds is a member of BenchmarkKind, so no other code
 * asks which kind it has. A new kind is a file kind_NAME.c and a row of the table in kind_table.c.
 */
#pragma once

#include "kinds/executor.h"

struct BenchmarkKind {
    /* The key that marks an element of the config's "benchmarks" as being of this kind. */
    const char *key;

    /* Reads that element. It sets at least the entry's `arguments`. */
    bool (*read)(const Reader *reader, const cJSON *object, BenchmarkEntry *entry);

    /* For a kind that an interpreter runs: returns the interpreter and its own arguments, which go
     * before the entry's. Such code must be installed by the build, and the interpreter is no part
     * of the revision. It is NULL for other kinds. */
    GStrv (*interpreter)(const BenchmarkEntry *entry);

    /* Asks the entry's program for its benchmarks, and adds them to the list. It is NULL for a kind
     * whose benchmarks are declared in the config. */
    bool (*list)(const ListRequest *request, BenchmarkList *list, GError **error);

    const Executor *executor;
    LoopBounds loop_bounds;

    /* Whether its benchmarks may check their own output, which only running them will show. */
    bool checks_own_output;

    /* Whether one command measures all of its cells, so that none can be profiled by itself. */
    bool runs_cells_together;

    /* For a kind that uses HARNESS_EXECUTOR: the importer that reads its program's results, and the
     * arguments that make the program write them to `path`. */
    const char *result_format;
    GStrv (*output_arguments)(const char *path);

    /* For such a kind: the arguments that ask for a repetition, as nearly as the harness allows,
     * and the reader of how many calls it then made. Both are NULL if it cannot be profiled. */
    GStrv (*repetition_arguments)(const Repetition *repetition);
    guint64 (*read_calls)(const cJSON *results);
};

/* Returns the whole command of an entry, with its placeholders left in. */
GStrv entry_command(const BenchmarkEntry *entry);

/* Returns that command with its placeholders filled in. `cell` may be NULL for an entry whose
 * program declares the benchmarks. */
GStrv entry_command_for(const BenchmarkEntry *entry, const Cell *cell, const char *environment);

/* Whether an interpreter runs the entry. */
bool entry_is_interpreted(const BenchmarkEntry *entry);

/* Whether calling one of the entry's benchmarks may check its output. */
bool entry_may_check(const BenchmarkEntry *entry);

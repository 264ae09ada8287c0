/* The benchmarks of one build, as they are collected from the config and from its programs. */
#pragma once

#include "kinds/benchmark_entry.h"
#include "project/observer.h"
#include "worker/round.h"

/* A benchmark, and the entry of the config that it comes from. */
typedef struct {
    const BenchmarkEntry *entry;
    const Declaration *declaration;
    double timeout; /* in seconds: its own, or else its entry's */
} SuiteBenchmark;

typedef struct {
    const char *config_origin; /* the config's file, for messages */
    GPtrArray *benchmarks;     /* SuiteBenchmark */
    GPtrArray *unlisted; /* Result: a failure for each program that could not list its benchmarks */
    cJSON *compilers;    /* program -> the version of its compiler */
    cJSON *packages;     /* name -> version */

    /* Private to benchmark_list.c. */
    GPtrArray *declarations;
    guint64 cell_count;
} BenchmarkList;

/* Returns an empty list, which borrows the name of the config's file. */
BenchmarkList *benchmark_list_new(const char *config_origin);
void benchmark_list_free(BenchmarkList *list);

/* Adds the benchmark that the config declares in an entry. Fails when that brings the list over
 * LIMIT_CELLS. */
bool benchmark_list_add_entry(BenchmarkList *list, const BenchmarkEntry *entry, GError **error);

/* Adds a benchmark that an entry's program has declared, and takes the declaration. It fails in the
 * same way. */
bool benchmark_list_take(BenchmarkList *list, const BenchmarkEntry *entry, Declaration *declaration,
                         GError **error);

/* One program that is to be asked for its benchmarks. */
typedef struct {
    const BenchmarkEntry *entry;
    const char *const *argv; /* with its placeholders filled in */
    const char *label;       /* what messages and results call it */
    const ExecEnv *env;
    const Observer *observer;
} ListRequest;

/* Records that the program or module `label` failed to list its benchmarks, for the reason in
 * `round`. That costs only its own. The call fails only when the cause was an interrupt. */
bool benchmark_list_add_failure(BenchmarkList *list, const char *label, const Round *round,
                                GError **error);

/* The same, for a program that has listed some benchmarks, and may have more. */
bool benchmark_list_add_late_failure(BenchmarkList *list, const char *label, const Round *round,
                                     GError **error);

/* A project's benchmarks in one environment: built and listed. */
#pragma once

#include "config/config.h"
#include "project/filter.h"
#include "project/observer.h"
#include "worker/round.h"

/* A benchmark, and how to start it. */
typedef struct {
    const BenchmarkEntry *entry;
    const Declaration *declaration;
    double timeout;
} SuiteBenchmark;

typedef struct {
    const Config *config;
    const Environment *environment;
    ExecEnv env;
    GPtrArray *benchmarks;   /* SuiteBenchmark */
    GPtrArray *declarations; /* those that programs gave */
    GPtrArray *unlisted;     /* a failed Result for each program that could not list its own */
    guint64 cells;           /* of its members */
    cJSON *compilers;        /* program -> version */
    cJSON *packages;         /* name -> version */
} Suite;

/* An empty one. `directory` stands for the config's, in the tree that is to be measured. */
Suite *suite_new(const Config *config, const Environment *environment, const char *directory);

/* Runs the build lines. `title` says in messages what is being built. */
bool suite_build(const Suite *suite, const char *title, const Observer *observer, GError **error);

/* Asks each program for its benchmarks. Where `may_lack`, one that is missing is left out, as long
 * as some benchmark remains. */
bool suite_list(Suite *suite, bool may_lack, const Observer *observer, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* The config's environments that pass the filter; naming one that it lacks is an error. */
GPtrArray *suite_environments(const Config *config, const Filter *filter, GError **error);

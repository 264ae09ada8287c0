/* A project's benchmarks in one environment: built and listed. */
#pragma once

#include "work/config.h"
#include "work/filter.h"
#include "work/observer.h"
#include "work/round.h"

/* A benchmark, and how to start it. */
typedef struct {
    const Entry *entry;
    const Declaration *declaration;
    double timeout;
} Member;

typedef struct {
    const Config *config;
    const Environment *environment;
    Place place;
    GPtrArray *members;      /* Member */
    GPtrArray *declarations; /* those that programs gave */
    GPtrArray *unlisted;     /* a failed Result for each program that could not list its own */
    cJSON *compilers;        /* program -> version */
    cJSON *packages;         /* name -> version */
} Suite;

/* Runs the build lines when asked to, then asks each program for its benchmarks. */
Suite *suite_load(const Config *config, const Environment *environment, bool build,
                  const Observer *observer, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* The config's environments that pass the filter; naming one that it lacks is an error. */
GPtrArray *suite_environments(const Config *config, const Filter *filter, GError **error);

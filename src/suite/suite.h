/* A suite is a project's benchmarks in one environment and one tree of files. This module runs its
 * build lines, and finds out which benchmarks it has. */
#pragma once

#include "config/config.h"
#include "kinds/benchmark_list.h"
#include "project/filter.h"
#include "project/observer.h"

typedef struct {
    const Config *config;
    const Environment *environment;
    ExecEnv env;         /* in which its builds and benchmarks run */
    BenchmarkList *list; /* empty until suite_list() */
} Suite;

/* `directory` is the folder that corresponds to the config's, in the tree to be measured. */
Suite *suite_new(const Config *config, const Environment *environment, const char *directory);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* Runs the environment's build lines. `title` says in messages what is being built. The error of a
 * line that fails holds its output. */
bool suite_build(const Suite *suite, const char *title, const Observer *observer, GError **error);

/* Fills in the list, from the config and by asking each program. A program that is not there gives
 * ERROR_NO_PROGRAM. With `may_lack_programs`, for an old revision, it is left out with a warning
 * instead, as long as some benchmark remains. */
bool suite_list(Suite *suite, bool may_lack_programs, const Observer *observer, GError **error);

/* Returns the config's environments that pass the filter, which the array only borrows. It is an
 * error for the filter to name one that the config lacks. */
GPtrArray *suite_environments(const Config *config, const Filter *filter, GError **error);

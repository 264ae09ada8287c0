/* Programs of Google Benchmark and nvbench: their cells, and the arguments that run one. */
#pragma once

#include "config/config.h"
#include "host/exec_env.h"

/* An array of declarations, each of one cell, with the "selection" of arguments that runs it alone.
 */
cJSON *harness_list(const BenchmarkEntry *entry, const char *const *argv, const ExecEnv *env,
                    double timeout, GError **error);

/* The arguments that make a program write its results to `path`; and the format that those have. */
GStrv harness_output(EntryKind kind, const char *path);
const char *harness_format(EntryKind kind);

/* The table of the kinds of benchmark, and the config's list "benchmarks", which it decodes. */
#pragma once

#include "config/config.h"

/* Reads "benchmarks", for config_load(). It adds a BenchmarkEntry to the config's `entries` for
 * each element. */
FieldRead read_benchmark_entries;

/* Has the config's Python suites run in this interpreter, as --python asks. */
void entries_use_python(Config *config, const char *interpreter);

/* Whether the config has an interpreted suite, and an environment with neither build lines nor a
 * PythonSpec. Nothing then installs the revision, so bstore cannot know which one it would be
 * measuring. */
bool entries_lack_install(const Config *config);

/* Whether a Python suite of the config has an interpreter of its own. */
bool entries_name_interpreter(const Config *config);

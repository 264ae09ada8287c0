/* A baseline file, read and written. docs/formats.md gives the format.
 * An entry is held as a run without machine or id. Its device is a model, its provenance has what
 * the entry says of the build, and its results have summaries but no samples. */
#pragma once

#include "stats/run_variance.h"

/* Run, for each entry. */
GPtrArray *baseline_read(const char *path, GError **error);

/* The same for a baseline, or any file that `import` reads: there, the newest run of each device
 * and environment is an entry. */
GPtrArray *baseline_read_any(const char *path, GError **error);

/* The same entries always give the same text, whatever their order. */
char *baseline_print(GPtrArray *entries);

/* An entry without results for the run's device model, environment, commit and build. */
Run *baseline_entry_for(const Run *run);

/* Adds to an entry as much of a result as a baseline keeps. */
void baseline_add(Run *entry, const Result *result, const RunVariance *run_variance);

/* Its spread from run to run; nothing is known for a result that is not of a baseline. */
RunVariance baseline_run_variance(const Result *result);

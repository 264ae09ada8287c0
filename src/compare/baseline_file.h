/* Reads and writes the baseline file format, which docs/formats.md describes.
 *
 * In memory, an entry of the file is a Run. It has no id, its machine is "", and its device is a
 * model without a number. Its provenance holds only what describes the build, and its results have
 * summaries but no samples. */
#pragma once

#include "model/record.h"
#include "stats/run_variance.h"

/* Whether the file looks like one that `bstore baseline` wrote, rather than a receipt or another
 * tool's results. A file that cannot be read does not. */
bool baseline_has_own_format(const char *path);

/* Returns the file's entries as a new array of Run, which may be empty. Fails when the file cannot
 * be read, is malformed, or was written by a later version of bstore. */
GPtrArray *baseline_read(const char *path, GError **error);

/* Returns the text of a file with these entries. It first sorts the entries and their results in
 * place, so that the same contents always give the same text. */
char *baseline_print(GPtrArray *entries);

/* Returns a new entry for the run's device model, environment, commit and build. It has no results
 * yet. */
Run *baseline_entry_for(const Run *run);

/* Adds to the entry a copy of the result, reduced to what a baseline keeps. `run_variance` is that
 * of the result's series, and is all zero where it is unknown. */
void baseline_add(Run *entry, const Result *result, const RunVariance *run_variance);

/* Returns the variance between runs that a baseline keeps with a result. It is all zero where the
 * baseline has none, and for any result that did not come from a baseline. */
RunVariance baseline_run_variance(const Result *result);

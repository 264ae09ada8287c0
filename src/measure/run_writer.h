/* Writes one run as it is measured: each round goes to a journal at once, and at the end the whole
 * run goes to the store. A run that is not recorded is only collected in memory. */
#pragma once

#include "measure/device_env.h"
#include "measure/invocation.h"

typedef struct RunWriter RunWriter;

/* Creates the run, with its provenance and its folders. The spec must outlive the writer. */
RunWriter *run_writer_new(Invocation *invocation, const RunSpec *spec, GError **error);
void run_writer_free(RunWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunWriter, run_writer_free)

/* Lends the run, which the caller may add facts to until run_writer_start(). */
Run *run_writer_run(const RunWriter *writer);

/* Lends the folders for the run's processes. */
const RunFolders *run_writer_folders(const RunWriter *writer);

/* Starts the journal, and adds the failures of the programs that could not list their benchmarks.
 */
bool run_writer_start(RunWriter *writer, GError **error);

/* Moves the results of one round of one cell out of `round`. */
void run_writer_add(RunWriter *writer, GPtrArray *round);

/* Lends a cell's results so far, which have no summaries yet. */
const GPtrArray *run_writer_results(const RunWriter *writer, Cell *cell);

/* Summarises the results, stores the run and adds it to the invocation's. A run that cannot be
 * stored is saved as a receipt instead, and that is an error too. */
bool run_writer_finish(RunWriter *writer, bool is_whole, GError **error);

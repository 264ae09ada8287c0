/* The two files that the site has of a run's results. templates/site/js/runs.js reads them.
 *
 * Every run has a file of summaries, which holds just what a comparison needs. Some also have a
 * file of samples; see sample_choice.h. As in the store, a result refers to its series key and its
 * state by id. */
#pragma once

#include "publish/site_writer.h"

/* Loads a run of the timeline through a thread's own connection, with what may be published of its
 * provenance and results. */
Run *run_file_load(const SiteWriter *writer, Store *store, const Run *listed, GError **error);

/* Returns the RunFile. `old_side` is the run's partner if the run is the new side of a pairing, and
 * is otherwise NULL. */
cJSON *run_file_of_summaries(const Run *run, const Run *old_side);

/* Returns the SamplesFile. `cells` is the set of the Cells to include, or NULL for all. */
cJSON *run_file_of_samples(const Run *run, GHashTable *cells);

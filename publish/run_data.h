/* Writes every run with its exact results, from which the page compares revisions and rebuilds
 * receipts. templates/site/js/runs.js reads these files, and gives their types.
 *
 * Each run has a file of summaries, and a file of samples and details if it has any. As in the
 * store, a result refers to its series key and its state by id, which a dictionary explains. */
#pragma once

#include "publish/site_writer.h"

/* Writes the files of the runs that an earlier site has not left already. Then it writes the
 * index's files "runs", which lists the runs, and "glossary", which is the dictionary. */
bool run_data_write(const SiteWriter *writer, GError **error);
